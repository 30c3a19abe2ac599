#include <unordered_map>

#include "host/engines/scoring/profile_reader.hpp"
#include "starling/resident.hpp"

namespace starling {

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

}  // namespace starling
