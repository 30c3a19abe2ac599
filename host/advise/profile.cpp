#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <thread>

#include "host/advise/regions.hpp"
#include "host/advise/samples_file.hpp"
#include "host/advise/toolchain.hpp"
#include "starling/error.hpp"

namespace starling::advise {
namespace {

constexpr std::size_t kFewestSamples = 20;

void check_enough_samples(const std::filesystem::path& path) {
  const std::vector<RawSample> samples = read_samples(path);
  if (samples.size() >= kFewestSamples) return;
  throw InputError(
      fmt::format("the program ends too soon to sample: it gave {} samples, and a verdict needs {}. Give it an input "
                  "that takes half a second of CPU time or more",
                  samples.size(), kFewestSamples));
}

struct Times {
  struct OfRegion {
    double ms = 0;
    std::uint64_t samples = 0;
  };

  std::map<std::uint32_t, OfRegion> regions;
  double program_ms = 0;
  std::uint32_t threads = 1;
};

/// How many threads ran side by side at a sample, to judge from its neighbours. Load from elsewhere does not change it.
std::size_t threads_around(const std::vector<const Sample*>& samples, std::size_t at, std::size_t most) {
  std::set<std::uint64_t> threads;
  for (std::size_t i = at - std::min(at, 2 * most); i < std::min(samples.size(), at + 2 * most + 1); ++i)
    threads.insert(samples[i]->thread);
  return std::min(threads.size(), most);
}

/// An OpenMP team's time is that of its first thread, whose stack alone shows the callers.
Times share_out(const std::vector<Sample>& all) {
  std::set<std::uint64_t> leaders, threads;
  for (const Sample& sample : all) {
    if (sample.in_program) threads.insert(sample.thread);
    if (sample.in_program && !sample.openmp_worker) leaders.insert(sample.thread);
  }
  std::vector<const Sample*> samples;
  for (const Sample& sample : all) {
    if (leaders.contains(sample.thread)) samples.push_back(&sample);
  }
  const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
  Times times{.threads = static_cast<std::uint32_t>(std::min(threads.size(), cores))};
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double ms = samples[i]->cpu_ns / 1e6 / threads_around(samples, i, std::min(leaders.size(), cores));
    times.program_ms += ms;
    for (const std::uint32_t region : samples[i]->regions) {
      times.regions[region].ms += ms;
      ++times.regions[region].samples;
    }
  }
  return times;
}

Profile gather(const Facts& facts, const Counts& counts, const Options& options) {
  Times times = share_out(facts.samples);
  if (times.program_ms == 0)
    throw InputError("no sample fell in code that was compiled for the advisor, or in anything that it called");
  Profile profile{times.program_ms, facts.samples.size(), times.threads, options.loops};
  for (std::size_t index = 0; index < facts.functions.size(); ++index) {
    const FunctionFacts& function = facts.functions[index];
    for (int loop = kNone; loop < std::ssize(function.loops); ++loop) {
      const Times::OfRegion time = times.regions[function.region_of(loop)];
      const bool is_users = !(loop == kNone ? function.place : function.loops[loop].place).in_library;
      if (!is_users || time.ms < options.least_share * times.program_ms ||
          !counts.regions.contains(function.region_of(loop)))
        continue;
      Region& region = profile.regions.emplace_back(sum_region(facts, counts, index, loop));
      region.samples = time.samples;
      region.work.cpu_ms = time.ms;
      region.time_share = time.ms / times.program_ms;
    }
  }
  std::ranges::stable_sort(profile.regions, std::greater(),
                           [](const Region& region) { return std::pair(region.time_share, region.work.ops.total()); });
  return profile;
}

}  // namespace

Profile profile(const Options& options) {
  const auto announce = [&](std::string_view step) {
    if (options.on_step) options.on_step(step);
  };
  Toolchain toolchain(options);
  if (!options.sources.empty()) announce("Compiling");
  toolchain.build_native();
  announce("Sampling the program");
  check_enough_samples(toolchain.run_sampled());
  announce("Compiling it with probes");
  const Facts facts = toolchain.build_counted();
  announce("Counting, in a second and slower run");
  return gather(facts, read_counts(toolchain.run_counted(), facts), options);
}

}  // namespace starling::advise
