// Constrained-random regressions of any engine. docs/verification.md describes what a trial does.
#pragma once

#include <atomic>
#include <compare>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "starling/engine.hpp"

namespace starling::regress {

inline constexpr std::uint32_t kAllSteps = 0xFF;
inline constexpr std::uint64_t kMaxTrials = 10'000'000;

/// A few random steps on one freshly powered card. These values alone decide every cycle of it.
struct Trial {
  std::string engine;
  std::string card;
  std::string board;  ///< As load_board takes it.
  std::uint64_t seed = 0;
  std::uint64_t size = 0;
  std::uint32_t steps = kAllSteps;  ///< A bit for each of the seed's steps; those at 0 are left out.

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the comparison that this generates
  friend auto operator<=>(const Trial&, const Trial&) = default;
};

struct Options {
  /// Engines, or cards named ENGINE_something. Empty for every engine.
  std::vector<std::string> cards;
  std::vector<std::string> boards;  ///< Empty for each built-in board whose stream the engine has a card for.
  std::vector<std::filesystem::path> card_folders;
  std::uint64_t first_seed = 1;
  std::uint64_t seeds = 100;          ///< For each card on each board.
  std::optional<std::uint64_t> size;  ///< Without one, the seed picks it.
  std::uint32_t steps = kAllSteps;
  std::uint32_t shard = 1;  ///< From 1 to `shards`.
  std::uint32_t shards = 1;

  bool fast = false;  ///< Run the fast cards, which have no assertions.
  bool coverage = false;
  sim::Waves waves;  ///< For a single trial.
  std::uint32_t patience_cycles = sim::Conditions().patience_cycles;

  std::uint32_t threads = 0;        ///< 0 for one on each core.
  std::uint32_t max_failures = 20;  ///< No trial starts after this many; 0 for no limit.
  bool shrink = true;
  Progress progress;                        ///< Called on any thread, but on one at a time.
  const std::atomic<bool>* stop = nullptr;  ///< Once it is true, no trial starts.
};

enum class Verdict {
  lost,  ///< Nothing came back from its shard.
  skipped,
  passed,
  failed,
};

struct Outcome {
  Trial trial;
  Verdict verdict = Verdict::lost;
  std::string cause;  ///< Of a failure, that of `smallest`.
  Trial smallest;     ///< The least that was found to fail too.
  std::uint64_t cases = 0;
  std::uint64_t jobs = 0;
  std::uint64_t cycles = 0;
  std::uint64_t digest = 0;  ///< Of all that the card answered, and when.
  double seconds = 0;
};

/// One of Verilator's counters, over all instances of its module.
struct Site {
  enum class Kind { line, toggle, cover };

  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  Kind kind = Kind::line;
  std::string name;   ///< A bit, a `cover` label, or the kind of branch.
  std::string lines;  ///< Those that a branch holds, as "12-14,17".

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the comparison that this generates
  friend auto operator<=>(const Site&, const Site&) = default;
};

/// Each count is of the trials that reached the thing.
struct Coverage {
  std::map<Site, std::uint64_t> sites;
  std::map<std::string, std::uint64_t> points;  ///< By "ENGINE: NAME".

  Coverage& operator+=(const Coverage& other);
};

struct Results {
  std::vector<Outcome> outcomes;  ///< One for each trial of the plan, in its order.
  Coverage coverage;
  std::vector<std::string> notes;

  [[nodiscard]] std::size_t count(Verdict verdict) const;
  [[nodiscard]] bool all_passed() const { return count(Verdict::passed) == outcomes.size(); }
};

/// The trials of the options' shard, each still `lost`. Throws InputError.
[[nodiscard]] Results plan(const Options& options);

/// Throws InputError for bad options, and DeviceError for a card that has not been built.
[[nodiscard]] Results run(const Options& options);

}  // namespace starling::regress
