#include <fmt/format.h>

#include <charconv>
#include <csignal>
#include <ostream>

#include "host/cli/command.hpp"
#include "host/formats/atomic_file.hpp"
#include "host/regress/coverage.hpp"
#include "host/regress/outputs.hpp"
#include "host/regress/slurm.hpp"

namespace starling::cli {
namespace {

namespace fs = std::filesystem;

std::atomic<bool> interrupted = false;
std::atomic<int> interrupting_signal = 0;

/// The first signal lets the trials in hand end, and a job array be cancelled. A second one ends the program.
void catch_interruptions() {
  struct sigaction action {};
  action.sa_handler = [](int signal) {
    interrupting_signal = signal;
    interrupted = true;
  };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

class Regress final : public Command {
 public:
  Flags flags() override {
    return {
        {"--card", "NAME", &options_.cards, "An engine, or a card named ENGINE_...; may be repeated (default: all)"},
        {"--board", "BOARD", &options_.boards, "A board or a board.toml; may be repeated (default: all built in)"},
        {"--cards", "DIR", &options_.card_folders, "Look here too for cards, and for *.cases.so; may be repeated"},
        {"--seed", "N", &seed_, "The first seed (default 1)"},
        {"--seeds", "N", &seeds_, "Trials for each card and board (default 100, or 1 with --seed)"},
        {"--size", "N", &options_.size, "The size of the cases, instead of the seed's own"},
        {"--steps", "MASK", &options_.steps, "Take only these of a trial's eight steps"},
        {"--list", "", &list_, "Print the trials, and run none"},
        {"--shard", "I/N", &shard_, "Run the Ith of N parts, from 1"},
        {"--threads", "N", &options_.threads, "Trials at once (default: one for each core)"},
        {"--fast", "", &options_.fast, "Run the fast cards, without the RTL's assertions"},
        {"--patience", "CYCLES", &options_.patience_cycles, "Call it a stall after this long without data"},
        {"--max-failures", "N", &options_.max_failures, "Start no trial after this many (default 20; 0: no limit)"},
        {"--no-shrink", "", &no_shrink_, "Report failures at their full size"},
        {"--waves", "FILE.fst", &options_.waves.path, "Write the waves of a single trial"},
        {"--waves-from", "CYCLE", &options_.waves.from_cycle, "Start the waves at this cycle"},
        {"--coverage", "", &options_.coverage, "Count lines and toggles, on the coverage cards"},
        {"--plan", "FILE.csv", &plan_, "Coverage waivers, and points on signals"},
        {"--junit", "FILE.xml", &junit_, "Write JUnit XML"},
        {"--results", "FILE.json", &results_, "Write the results for --merge"},
        {"--merge", "FILE.json", &merged_, "Run nothing, and take results from this shard's file; may be repeated"},
        {"--slurm", "", &on_slurm_, "Run the shards as a Slurm job array"},
        {"--shards", "N", &slurm_.shards, "Tasks in the array (default 8)"},
        {"--sbatch", "ARGUMENT", &slurm_.sbatch_arguments, "For sbatch, as --sbatch=--time=30; may be repeated"},
        {"--shared", "DIR", &slurm_.folder, "Where the shards leave their results (default: here)"},
    };
  }

  Exit run(Console& console) override {
    options_.first_seed = seed_.value_or(options_.first_seed);
    options_.seeds = seeds_.value_or(seed_ ? 1 : options_.seeds);
    options_.shrink = !no_shrink_;
    parse_shard();
    if (list_) return list(console);

    // Before the run, so that a bad path costs no time.
    const auto plan = plan_.empty() ? std::vector<regress::PlanEntry>() : regress::read_coverage_plan(plan_);
    const auto junit = open(junit_);
    const auto results_file = open(results_);

    const regress::Results results = gather(console);
    const auto describe = [&](bool details) {
      report::Report report = regress::summarise(program_, options_, results);
      regress::describe_coverage(results.coverage, plan, details, report);
      return report;
    };
    console.show(describe(console.json()));
    if (interrupted) std::raise(interrupting_signal);

    if (junit) junit->write(regress::to_junit(program_, options_, results));
    if (results_file) results_file->write(regress::to_results_file(results));
    console.save(describe(true));
    for (formats::AtomicFile* file : {junit.get(), results_file.get()}) {
      if (file != nullptr) file->commit();
    }
    return results.all_passed() ? Exit::done : Exit::check_failed;
  }

 private:
  static std::unique_ptr<formats::AtomicFile> open(const fs::path& path) {
    return path.empty() ? nullptr : std::make_unique<formats::AtomicFile>(path);
  }

  void parse_shard() {
    const char* end = shard_.data() + shard_.size();
    const char* slash = std::from_chars(shard_.data(), end, options_.shard = 0).ptr;
    if (*slash != '/' || std::from_chars(slash + 1, end, options_.shards = 0).ptr != end) {
      throw InputError(fmt::format("--shard: {:?} is not of the form I/N", shard_));
    }
  }

  regress::Results gather(Console& console) {
    if (!merged_.empty()) {
      regress::Results results = regress::plan(options_);
      for (const fs::path& file : merged_) regress::merge_results(file, results);
      return results;
    }
    catch_interruptions();
    options_.stop = &interrupted;
    options_.progress = console.progress();
    return on_slurm_ ? regress::run_on_slurm(program_, options_, slurm_) : regress::run(options_);
  }

  Exit list(Console& console) const {
    report::Report report;
    report::Table& table = report.section("").table(
        "trials", "", {{"card", "Card"}, {"board", "Board"}, {"seed", "Seed"}, {"size", "Size"}});
    for (const regress::Outcome& outcome : regress::plan(options_).outcomes) {
      // As text, so that it has no commas and can be given to --seed.
      const regress::Trial& trial = outcome.trial;
      table.row({trial.card, trial.board, console.json() ? report::Value(trial.seed) : std::to_string(trial.seed),
                 trial.size});
    }
    console.print(report);
    return Exit::done;
  }

  const fs::path program_ = fs::read_symlink("/proc/self/exe");
  regress::Options options_;
  regress::SlurmOptions slurm_;
  std::optional<std::uint64_t> seed_;
  std::optional<std::uint64_t> seeds_;
  std::string shard_ = "1/1";
  bool list_ = false;
  bool no_shrink_ = false;
  bool on_slurm_ = false;
  fs::path plan_;
  fs::path junit_;
  fs::path results_;
  std::vector<fs::path> merged_;
};

const Registration<Regress> registration("regress", "Run constrained-random jobs on every engine and board");

}  // namespace
}  // namespace starling::cli
