#include "host/regress/slurm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "host/process/process.hpp"
#include "host/regress/outputs.hpp"

namespace starling::regress {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Long enough for a controller to restart.
constexpr auto kControllerPatience = 5min;

process::Result call(const char* program, std::vector<std::string> arguments, const std::string& input = "") {
  return process::run({.program = program, .arguments = std::move(arguments), .input = input, .time_limit = 2min});
}

fs::path make_folder(const fs::path& parent) {
  std::string pattern = absolute(parent).lexically_normal() / "regress-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw InputError(fmt::format("{}: {}", parent.string(), std::strerror(errno)));
  }
  return pattern;
}

std::string submit(const std::string& command, const fs::path& folder, const SlurmOptions& slurm) {
  const std::string script = fmt::format(
      "#!/bin/sh\nexec >{0}/$SLURM_ARRAY_TASK_ID.log 2>&1\n"
      "exec {1} --shard $SLURM_ARRAY_TASK_ID/{2} --threads ${{SLURM_CPUS_ON_NODE:-1}} "
      "--results {0}/$SLURM_ARRAY_TASK_ID.json\n",
      shell_word(folder), command, slurm.shards);
  std::vector<std::string> arguments = {"--job-name=starling-regress", "--output=/dev/null"};
  arguments.insert(arguments.end(), slurm.sbatch_arguments.begin(), slurm.sbatch_arguments.end());
  arguments.insert(arguments.end(), {"--parsable", fmt::format("--array=1-{}", slurm.shards)});
  const process::Result result = call("sbatch", arguments, script);
  std::string job = result.output.substr(0, result.output.find_first_not_of("0123456789"));
  if (!result.ok() || job.empty()) throw InputError(fmt::format("sbatch refused the job array: {}", result.errors));
  return job;
}

/// It asks `squeue`, because `sacct` needs a database that a cluster may not have.
void await(const std::string& job, const Options& options, const SlurmOptions& slurm, Results& results) {
  const auto began = Clock::now();
  auto last_answer = began;
  while (options.stop == nullptr || !*options.stop) {
    const process::Result queue = call("squeue", {"--noheader", "--array", "--format=%i", "--jobs=" + job});
    if (queue.ok() ? queue.output.empty() : queue.errors.find("Invalid job id") != std::string::npos) return;
    if (queue.ok()) {
      last_answer = Clock::now();
      const auto waiting = static_cast<double>(std::ranges::count(queue.output, '\n'));
      if (options.progress) options.progress(std::max(0.0, 1 - waiting / slurm.shards));
    } else if (Clock::now() - last_answer > kControllerPatience) {
      results.notes.push_back(fmt::format("Slurm stopped answering about job {}: {}", job, queue.errors));
      break;
    }
    // A controller serves many, so the longer the run, the rarer the question.
    const auto until = Clock::now() + std::clamp<Clock::duration>((Clock::now() - began) / 20, 250ms, 30s);
    while (Clock::now() < until && (options.stop == nullptr || !*options.stop)) std::this_thread::sleep_for(50ms);
  }
  (void)call("scancel", {job});
}

}  // namespace

Results run_on_slurm(const fs::path& program, const Options& options, const SlurmOptions& slurm) {
  if (slurm.shards == 0 || options.shards != 1 || !options.waves.path.empty()) {
    throw InputError("--slurm needs at least one shard, and takes neither --shard nor --waves");
  }
  Results results = plan(options);
  const fs::path folder = make_folder(slurm.folder);
  std::string job;
  try {
    job = submit(command_line(program, options), folder, slurm);
  } catch (const InputError&) {
    fs::remove(folder);
    throw;
  }
  await(job, options, slurm, results);

  for (std::uint32_t shard = 1; shard <= slurm.shards; ++shard) {
    try {
      merge_results(folder / fmt::format("{}.json", shard), results);
    } catch (const InputError& error) {
      results.notes.push_back(fmt::format("Shard {0} (job {1}_{0}) is lost; see {2}/{0}.log. {3}", shard, job,
                                          folder.string(), error.what()));
    }
  }
  std::error_code ignored;
  if (results.count(Verdict::lost) == 0) fs::remove_all(folder, ignored);
  return results;
}

}  // namespace starling::regress
