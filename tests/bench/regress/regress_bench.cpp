// Jobs for each second of CPU time, with all that a trial costs: powering on, generating, assertions and checking.
#include <benchmark/benchmark.h>

#include "starling/regress.hpp"

namespace {

void small_trials(benchmark::State& state, const char* engine) {
  starling::regress::Options options{.cards = {engine}, .boards = {"nitefury"}, .seeds = 60, .size = 64, .threads = 1};
  double jobs = 0;
  double cases = 0;
  for ([[maybe_unused]] auto round : state) {
    const starling::regress::Results results = starling::regress::run(options);
    if (!results.all_passed()) state.SkipWithError("a trial failed");
    for (const auto& outcome : results.outcomes) {
      jobs += static_cast<double>(outcome.jobs);
      cases += static_cast<double>(outcome.cases);
    }
    options.first_seed += options.seeds;
  }
  state.counters["jobs"] = {jobs, benchmark::Counter::kIsRate};
  state.counters["cases"] = {cases, benchmark::Counter::kIsRate};
}

BENCHMARK_CAPTURE(small_trials, murmur, "murmur")->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(small_trials, bloom, "bloom")->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(small_trials, gemm, "gemm")->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);

}  // namespace
