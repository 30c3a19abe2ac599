#include "starling/selftest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "starling/map/bfs.hpp"
#include "starling/map/bloom.hpp"
#include "starling/map/gemm.hpp"
#include "starling/map/murmur.hpp"
#include "starling/memory.hpp"

namespace starling {
namespace {

namespace shell = map::shell;
using Outcome = SelfTestStep::Outcome;
using Finding = std::pair<Outcome, std::string>;

class Tester {
 public:
  Tester(Device& device, std::string_view card, const std::vector<Engine>& engines)
      : device_(device), name_(card), engines_(engines) {}

  Finding identity() {
    constexpr std::array<std::pair<std::uint32_t, const char*>, 4> kEngines = {{{map::murmur::kIdentity, "murmur"},
                                                                                {map::bloom::kIdentity, "bloom"},
                                                                                {map::gemm::kIdentity, "gemm"},
                                                                                {map::bfs::kIdentity, "bfs"}}};
    const std::uint32_t found = device_.read_engine(0);
    const auto* known = std::ranges::find(kEngines, found, &decltype(kEngines)::value_type::first);
    if (known != kEngines.end()) name_ = known->second;
    has_memory_ = device_.read32(shell::kRegRoutes) != 0;
    return {Outcome::passed,
            fmt::format("shell {}, {}-bit stream, engine {}, {} card memory", device_.read32(shell::kRegVersion),
                        8 * device_.read32(shell::kRegStreamBytes),
                        known != kEngines.end() ? name_ : fmt::format("{:#010x}", found), has_memory_ ? "with" : "no")};
  }

  Finding registers() {
    for (std::uint32_t step = 0; step < 64; ++step) {
      const std::uint32_t pattern = step < 32 ? 1U << step : ~(1U << step % 32);
      device_.write32(shell::kRegScratch, pattern);
      if (const std::uint32_t found = device_.read32(shell::kRegScratch); found != pattern) {
        throw CheckError(fmt::format("wrote {:#010x} and read {:#010x}", pattern, found));
      }
    }
    return {Outcome::passed, "a walking one and a walking zero"};
  }

  Finding loopback() {
    if (!has_memory_) return {Outcome::skipped, "the card has no memory to loop through"};
    constexpr std::size_t kWords = 1 << 19;
    const sim::MemoryConfig& memory = device_.board().memory;
    for (std::uint32_t bank = 0; bank < std::max(1U, memory.banks); ++bank) {
      std::vector<std::uint64_t> sent(std::min<std::uint64_t>(kWords, memory.bank_bytes() / 8));
      std::vector<std::uint64_t> found(sent.size());
      std::ranges::generate(sent, std::mt19937_64(bank));
      const Buffer buffer(device_, 8 * sent.size(), bank);
      const double megabytes = static_cast<double>(buffer.size()) / 1e6;
      result.h2c_gbps = megabytes / upload(device_, buffer, std::as_bytes(std::span(sent))).modelled_ms;
      result.c2h_gbps = megabytes / download(device_, buffer, std::as_writable_bytes(std::span(found))).modelled_ms;
      if (const auto [wrote, read] = std::ranges::mismatch(sent, found); wrote != sent.end()) {
        throw CheckError(fmt::format("bank {}, offset {}: wrote {:#018x} and read {:#018x}", bank,
                                     8 * (wrote - sent.begin()), *wrote, *read));
      }
    }
    return {Outcome::passed, "random data through each bank of card memory"};
  }

  Finding known_answers() {
    const auto engine = std::ranges::find(engines_, name_, &Engine::name);
    if (engine == engines_.end()) return {Outcome::skipped, "no cases are registered for this engine"};
    constexpr std::uint64_t kCases = 8;
    double in_gbps = 0;
    for (std::uint64_t seed = 0; seed < kCases; ++seed) {
      const auto work = engine->generate(seed, engine->largest * seed / (kCases - 1));
      const Timing timing = work->run(device_);
      work->check();
      if (timing.jobs > 0) in_gbps = std::max(in_gbps, static_cast<double>(timing.bytes_in) / timing.modelled_ms / 1e6);
    }
    if (!has_memory_) result.h2c_gbps = in_gbps;
    return {Outcome::passed, fmt::format("{} cases of {} equal the CPU reference", kCases, name_)};
  }

  /// A link that trained at half its lanes or speed shows here.
  Finding bandwidth() {
    if (!result.h2c_gbps) return {Outcome::skipped, "no data has moved"};
    if (!result.c2h_gbps) {
      return {Outcome::skipped, fmt::format("{:.3g} GB/s into the engine, which may be the limit", *result.h2c_gbps)};
    }
    const Board& board = device_.board();
    const double limit = std::min(
        {sim::peak_h2c_gbps(board.link), board.memory.peak_gbps(), board.stream_bits * board.clock_mhz / 8000});
    const bool slow = std::min(*result.h2c_gbps, *result.c2h_gbps) < limit / 2;
    return {slow ? Outcome::failed : Outcome::passed,
            fmt::format("{:.3g} GB/s in and {:.3g} out; half of {}'s peak is {:.3g}", *result.h2c_gbps,
                        *result.c2h_gbps, board.name, limit / 2)};
  }

  SelfTest result;

 private:
  Device& device_;
  std::string name_;
  const std::vector<Engine>& engines_;
  bool has_memory_ = false;
};

}  // namespace

SelfTest run_self_test(Device& device, std::string_view card, const std::vector<Engine>& engines) {
  Tester tester(device, card, engines);
  for (const auto& [name, step] : {std::pair{"identity", &Tester::identity},
                                   {"registers", &Tester::registers},
                                   {"loopback", &Tester::loopback},
                                   {"known answers", &Tester::known_answers},
                                   {"bandwidth", &Tester::bandwidth}}) {
    Finding finding;
    try {
      finding = (tester.*step)();
    } catch (const Error& error) {
      finding = {Outcome::failed, error.what()};
    }
    tester.result.steps.push_back({name, finding.first, finding.second});
    if (finding.first == Outcome::failed) break;
  }
  return tester.result;
}

}  // namespace starling
