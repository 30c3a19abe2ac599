#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <mutex>
#include <thread>

#include "host/regress/trial.hpp"

namespace starling::regress {
namespace {

/// Leaves out each step that the failure does not need, then looks for the least size. It climbs from 0 and does not
/// bisect, because one size failing says little about its neighbours.
void shrink(const Engine& engine, Outcome& outcome, Options options) {
  options.coverage = false;
  const auto adopt_if_failing = [&](const Trial& smaller) {
    if (options.stop != nullptr && *options.stop) return false;
    Coverage unused;
    Outcome tried = run_trial(engine, smaller, options, unused);
    if (tried.verdict != Verdict::failed) return false;
    outcome.smallest = smaller;
    outcome.cause = std::move(tried.cause);
    return true;
  };
  for (std::uint32_t step = std::bit_floor(kAllSteps); step != 0; step >>= 1) {
    Trial smaller = outcome.smallest;
    smaller.steps &= ~step;
    if (smaller != outcome.smallest) adopt_if_failing(smaller);
  }
  Trial smaller = outcome.smallest;
  for (smaller.size = 0; smaller.size < outcome.trial.size; smaller.size += 1 + smaller.size / 4) {
    if (adopt_if_failing(smaller)) break;
  }
}

class Runner {
 public:
  Runner(const Options& options, Results& results)
      : options_(options), engines_(all_engines(options.card_folders)), results_(results) {}

  Coverage work() try {
    Coverage coverage;
    for (std::size_t index = next_++; index < results_.outcomes.size() && !should_stop(); index = next_++) {
      Outcome& outcome = results_.outcomes[index];
      const Engine& engine = *std::ranges::find(engines_, outcome.trial.engine, &Engine::name);
      outcome = run_trial(engine, outcome.trial, options_, coverage);
      if (outcome.verdict == Verdict::failed) {
        ++failures_;
        if (options_.shrink && options_.waves.path.empty()) try_to_shrink(engine, outcome);
      }
      const std::lock_guard lock(progress_mutex_);
      ++done_;
      if (options_.progress) options_.progress(done_ / static_cast<double>(results_.outcomes.size()));
    }
    return coverage;
  } catch (...) {
    broken_ = true;
    throw;
  }

 private:
  void try_to_shrink(const Engine& engine, Outcome& outcome) const {
    try {
      shrink(engine, outcome, options_);
    } catch (const DeviceError&) {
      // Only the coverage card has been built. The failure stands at its full size.
    }
  }

  [[nodiscard]] bool should_stop() const {
    return broken_ || (options_.stop != nullptr && *options_.stop) ||
           (options_.max_failures != 0 && failures_ >= options_.max_failures);
  }

  const Options& options_;
  const std::vector<Engine> engines_;
  Results& results_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> failures_ = 0;
  std::atomic<bool> broken_ = false;
  std::mutex progress_mutex_;
  double done_ = 0;
};

}  // namespace

Results run(const Options& options) {
  Results results = plan(options);
  if (!options.waves.path.empty() && results.outcomes.size() != 1) {
    throw InputError(
        fmt::format("waves are for one trial, not {}: name its card, board and seed", results.outcomes.size()));
  }
  for (Outcome& outcome : results.outcomes) outcome.verdict = Verdict::skipped;

  Runner runner(options, results);
  const std::size_t threads =
      options.threads != 0 ? options.threads : std::max(1U, std::thread::hardware_concurrency());
  std::vector<std::future<Coverage>> workers;
  while (workers.size() < std::min(threads, results.outcomes.size())) {
    workers.push_back(std::async(std::launch::async, &Runner::work, &runner));
  }
  for (std::future<Coverage>& worker : workers) results.coverage += worker.get();
  return results;
}

}  // namespace starling::regress
