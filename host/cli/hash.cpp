#include <fmt/compile.h>

#include <ostream>

#include "host/cli/device_flags.hpp"
#include "host/cli/summaries.hpp"
#include "host/engines/murmur/key_file.hpp"

namespace starling::cli {
namespace {

class Hash final : public Command {
 public:
  Flags flags() override {
    return device_.after({
        {"file", "FILE", &file_, "A key on each line; - is standard input", true},
        {"--seed", "N", &options_.seed, "The hash's seed, decimal or 0x... (default 0)"},
        {"--hex", "", &hexadecimal_, "Each line spells its key in hexadecimal"},
        {"--verify", "", &options_.verify, "Check every hash against the CPU"},
    });
  }

  [[nodiscard]] bool co_simulates() const override { return true; }

  Exit run(Console& console) override {
    KeyFile file(file_, hexadecimal_);
    Device device = device_.open("murmur");
    const auto next_batch = [&, progress = console.progress()] {
      progress(file.progress());
      return file.next_batch();
    };
    const HashResult result = hash_keys(device, next_batch, options_);

    report::Report report;
    report::Group& summary = report.section("");
    if (console.json()) summary.array("hashes", {result.hashes.begin(), result.hashes.end()});
    add_hash_summary(summary, result, device.board(), options_.verify);
    console.print(report, [&](std::ostream& out) {
      std::array<char, 11> line{};
      for (const std::uint32_t hash : result.hashes) {
        fmt::format_to(line.data(), FMT_COMPILE("0x{:08x}\n"), hash);
        out.write(line.data(), line.size());
      }
    });
    return Exit::done;
  }

 private:
  DeviceFlags device_;
  std::filesystem::path file_;
  bool hexadecimal_ = false;
  HashOptions options_;
};

const Registration<Hash> registration("hash", "MurmurHash2 of each line of a file, on the card");

}  // namespace
}  // namespace starling::cli
