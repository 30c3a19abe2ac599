#include "host/cli/score_resident.hpp"

#include <unordered_map>

#include "host/engines/scoring/profile_reader.hpp"

namespace starling::cli {

Profile open_further_profile(const ResidentCorpus& resident, const std::filesystem::path& docs,
                             const std::filesystem::path& profile, const WorkloadOptions& options) {
  if (!is_regular_file(profile) || !(is_regular_file(docs) || is_directory(docs))) {
    throw InputError(profile.string() + ": a further profile must be a file, and its documents not a pipe");
  }
  Workload other = open_workload(docs, profile, options);
  if (scoring::read_profile(profile, false).has_ids) return std::move(other.profile);

  // Terms are numbered as they are met, the profile's first, so the text is read again to match the two numberings.
  std::unordered_map<std::uint32_t, std::uint64_t> unmet;
  for (const auto& [id, weight] : other.profile) unmet[id] = weight;
  Profile translated;
  WordBlock block;
  for (const WordBlock& held : resident.blocks()) {
    if (held.words.empty()) continue;
    if (!other.corpus->read(block, held.words.size()) || block.words.size() != held.words.size()) {
      throw InputError(docs.string() + ": the documents changed after they were uploaded");
    }
    for (std::size_t i = 0; i < block.words.size(); ++i) {
      if (const auto term = unmet.extract(block.words[i] >> 8))
        translated.push_back({held.words[i] >> 8, term.mapped()});
    }
  }
  return translated;
}

void add_resident_summary(report::Group& group, const Timing& upload, const std::vector<ScoreResult>& results,
                          const Board& board) {
  const double bytes = 4 * static_cast<double>(results.front().words);
  const double streaming_ms = bytes / sim::peak_h2c_gbps(board.link) / 1e6;
  group.add("upload_ms", "Uploading once, modelled", upload.modelled_ms, "ms")
      .add("streaming_ms", "Streaming the words at the link's peak", streaming_ms, "ms");
  report::Table& table = group.table("profiles", "",
                                     {{"profile", "Profile"},
                                      {"hits", "Flagged"},
                                      {"modelled_ms", "Card, modelled", "ms"},
                                      {"end_to_end_ms", "End to end", "ms"},
                                      {"over_streaming", "Over streaming", "x"},
                                      {"cpu_ms", "Tuned CPU", "ms"}});
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Timing& timing = results[i].timing.value();
    table.row({i, results[i].hits, timing.modelled_ms, timing.end_to_end_ms, streaming_ms / timing.end_to_end_ms,
               results[i].cpu_ms});
  }
}

void add_ladder(report::Group& group, const Ladder& ladder) {
  report::Table& table = group.table("ladder", "",
                                     {{"step", "Step"},
                                      {"modelled_ms", "Card and link, modelled", "ms"},
                                      {"host_ms", "Host, measured", "ms"},
                                      {"end_to_end_ms", "End to end", "ms"},
                                      {"speedup", "Over the tuned CPU", "x"}});
  for (const auto& [name, timing] : ladder.steps) {
    table.row({name, timing.modelled_ms, timing.host_ms, timing.end_to_end_ms,
               ladder.last.cpu_ms.value_or(0) / timing.end_to_end_ms});
  }
}

}  // namespace starling::cli
