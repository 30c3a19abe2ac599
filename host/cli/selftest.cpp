#include "starling/selftest.hpp"

#include "host/cli/device_flags.hpp"

namespace starling::cli {
namespace {

class Selftest final : public Command {
 public:
  Flags flags() override { return device_.after({}); }

  Exit run(Console& console) override {
    // A board holds whatever card it was programmed with. In simulation, this one has memory to loop through.
    Device device = device_.open("bfs");
    const SelfTest result = run_self_test(device, device_.card, all_engines(device_.options().simulation.card_folders));

    report::Report report;
    report::Group& summary = report.section("");
    report::Table& table = summary.table("steps", "", {{"step", "Step"}, {"outcome", "Outcome"}, {"detail", "Detail"}});
    constexpr std::array kOutcomes = {"passed", "failed", "skipped"};
    for (const auto& [name, outcome, detail] : result.steps) {
      table.row({name, kOutcomes.at(static_cast<std::size_t>(outcome)), detail});
    }
    summary.add("h2c_gbps", "", result.h2c_gbps)
        .add("c2h_gbps", "", result.c2h_gbps)
        .add("passed", "", result.passed());
    console.print(report);
    return result.passed() ? Exit::done : Exit::check_failed;
  }

 private:
  DeviceFlags device_;
};

const Registration<Selftest> registration("selftest",
                                          "Check a device: identity, loopback, known answers and bandwidth");

}  // namespace
}  // namespace starling::cli
