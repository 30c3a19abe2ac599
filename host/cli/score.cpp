#include <ostream>

#include "host/cli/device_flags.hpp"
#include "host/cli/summaries.hpp"
#include "host/formats/csv.hpp"
#include "starling/scoring.hpp"
#include "starling/workload.hpp"

namespace starling::cli {
namespace {

class Score final : public Command {
 public:
  Flags flags() override {
    return device_.after({
        {"--docs", "PATH", &docs_, "Text (a folder, or a document a line), CSV of doc,word_id,frequency, or .npy"},
        {"--profile", "FILE", &profile_, "CSV of term,weight for text, else of word_id,weight"},
        {"--lengths", "FILE.npy", &files_.lengths, "The words in each document, for .npy words"},
        {"--synthetic", "DOCS", &synthetic_, "Score this many documents of the Vitis tutorial's data instead"},
        {"--seed", "N", &seed_, "Of the synthetic data (default 1)"},
        {"--top", "K", &top_, "Print only the K best documents, best first"},
        {"--flags", "FILE", &flags_, "Write each word's flag, as CSV of doc,position,flag"},
        {"--verify", "", &options_.verify, "Check every flag against the scalar CPU reference"},
        {"--cpu", "", &cpu_, "Run the tuned CPU scorer alone, with no card"},
    });
  }

  Exit run(Console& console) override {
    const Board board = device_.options().board;
    const Workload workload = open();
    const ScoreResult result = score(workload, console);

    report::Report report;
    report::Group& summary = report.section("");
    if (console.json() && !synthetic_) add_scores(summary, result, *workload.corpus);
    add_score_summary(summary, result, board, options_.verify);
    if (top_) add_ranking(summary, result, *workload.corpus, *top_, synthetic_.has_value());
    if (synthetic_) {
      console.print(report);
    } else {
      console.print(report, [&](std::ostream& out) { write_scores(out, result, *workload.corpus); });
    }
    return Exit::done;
  }

 private:
  [[nodiscard]] Workload open() const {
    const bool any_file = !docs_.empty() || !profile_.empty() || !files_.lengths.empty();
    if (synthetic_ ? any_file : docs_.empty() || profile_.empty()) {
      throw InputError("score needs either --docs and --profile, or --synthetic");
    }
    return synthetic_ ? synthetic_workload(*synthetic_, seed_) : open_workload(docs_, profile_, files_);
  }

  ScoreResult score(const Workload& workload, Console& console) const {
    ScoreOptions options = options_;
    options.progress = console.progress();
    std::optional<FlagWriter> flags;
    if (!flags_.empty()) {
      options.on_hits = std::bind_front(&FlagWriter::add, &flags.emplace(flags_, *workload.corpus));
    }
    ScoreResult result;
    if (cpu_) {
      result = score_documents_on_cpu(*workload.corpus, workload.profile, options);
    } else {
      Device device = device_.open("bloom");
      result = score_documents(device, *workload.corpus, workload.profile, options);
    }
    if (flags) flags->commit();
    return result;
  }

  /// Names are listed only where they are not just the documents' numbers.
  static void add_scores(report::Group& summary, const ScoreResult& result, const Corpus& corpus) {
    summary.array("scores", result.scores);
    bool numbered = true;
    for (std::size_t i = 0; i < result.scores.size() && numbered; ++i) {
      numbered = corpus.document_name(i) == std::to_string(i);
    }
    if (numbered) return;
    report::Table& names = summary.table("docs", "", {{"doc"}, {"score"}});
    for (std::size_t i = 0; i < result.scores.size(); ++i) names.row({corpus.document_name(i), result.scores[i]});
  }

  void write_scores(std::ostream& out, const ScoreResult& result, const Corpus& corpus) const {
    const auto write = [&](std::size_t index) {
      out << formats::csv_cell(corpus.document_name(index)) << ',' << result.scores[index] << '\n';
    };
    out << "doc,score\n";
    if (top_) {
      for (const std::size_t index : top_documents(result.scores, *top_)) write(index);
    } else {
      for (std::size_t index = 0; index < result.scores.size(); ++index) write(index);
    }
  }

  DeviceFlags device_;
  std::filesystem::path docs_;
  std::filesystem::path profile_;
  std::filesystem::path flags_;
  WorkloadOptions files_;
  std::optional<std::uint64_t> synthetic_;
  std::uint64_t seed_ = 1;
  std::optional<std::uint64_t> top_;
  bool cpu_ = false;
  ScoreOptions options_{.beside_cpu = true};
};

const Registration<Score> registration("score", "Score documents against a profile, with the card's Bloom filter");

}  // namespace
}  // namespace starling::cli
