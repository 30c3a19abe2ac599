#include <fmt/format.h>

#include "host/regress/outputs.hpp"

namespace starling::regress {
namespace {

struct Totals {
  void add(const Outcome& outcome) {
    ++verdicts[outcome.verdict];
    cases += outcome.cases;
    jobs += outcome.jobs;
    cycles += outcome.cycles;
    digest += outcome.digest;
  }

  std::map<Verdict, std::uint64_t> verdicts;
  std::uint64_t cases = 0;
  std::uint64_t jobs = 0;
  std::uint64_t cycles = 0;
  std::uint64_t digest = 0;
};

}  // namespace

report::Report summarise(const std::filesystem::path& program, const Options& options, const Results& results) {
  Totals all;
  std::map<std::pair<std::string, std::string>, Totals> by_card;
  for (const Outcome& outcome : results.outcomes) {
    all.add(outcome);
    by_card[{outcome.trial.card, outcome.trial.board}].add(outcome);
  }

  report::Report report;
  report::Table& cards = report.section("").table("cards", "",
                                                  {{"card", "Card"},
                                                   {"board", "Board"},
                                                   {"passed", "Passed"},
                                                   {"failed", "Failed"},
                                                   {"jobs", "Jobs"},
                                                   {"cycles", "Cycles"}});
  for (auto& [place, totals] : by_card) {
    cards.row({place.first, place.second, totals.verdicts[Verdict::passed], totals.verdicts[Verdict::failed],
               totals.jobs, totals.cycles});
  }

  // People get a block for each failure, because a command in a table is hard to copy.
  report::Table& failures =
      report.section("").table("failures", "", {{"trial", ""}, {"size", ""}, {"cause", ""}, {"replay", ""}});
  for (const Outcome& outcome : results.outcomes) {
    if (outcome.verdict != Verdict::failed) continue;
    const std::string replay = replay_command(program, options, outcome);
    failures.row({name_of(outcome.trial), outcome.smallest.size, outcome.cause, replay});
    report.section("FAILED " + name_of(outcome.trial)).add("", "Cause", outcome.cause).add("", "Replay", replay);
  }

  report::Group& summary = report.section("Trials");
  const auto label_if_any = [&](Verdict verdict, const char* label) { return all.verdicts[verdict] > 0 ? label : ""; };
  summary.add("passed", "Passed", all.verdicts[Verdict::passed])
      .add("failed", "Failed", all.verdicts[Verdict::failed])
      .add("lost", label_if_any(Verdict::lost, "Lost"), all.verdicts[Verdict::lost])
      .add("skipped", label_if_any(Verdict::skipped, "Not started"), all.verdicts[Verdict::skipped])
      .add("cases", "Cases checked", all.cases)
      .add("jobs", "Jobs", all.jobs)
      .add("cycles", "Cycles", all.cycles)
      .add("digest", "Digest of replies and cycles", fmt::format("{:016x}", all.digest));
  for (const std::string& note : results.notes) summary.note(note);
  return report;
}

}  // namespace starling::regress
