// Scoring documents that lie in card memory. docs/memory.md says when that pays.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "starling/bloom.hpp"
#include "starling/memory.hpp"
#include "starling/workload.hpp"

namespace starling {

/// A corpus that is uploaded once, and scanned for any number of profiles. The host keeps the words too, for it looks
/// up each hit's id. The device, which holds the "bloom_resident" card, and the corpus must outlive it.
class ResidentCorpus {
 public:
  /// Reads the corpus to its end. Of the options it uses `buffer_words` and `progress`.
  /// Throws InputError if the words do not fit in the card's memory.
  ResidentCorpus(Device& device, Corpus& corpus, const ScoreOptions& options = {});

  [[nodiscard]] const Timing& upload_timing() const { return upload_; }
  [[nodiscard]] double read_ms() const { return read_ms_; }
  [[nodiscard]] std::span<const WordBlock> blocks() const { return blocks_; }

  /// Only the filter and the hits cross the link.
  [[nodiscard]] ScoreResult score(const Profile& profile, const ScoreOptions& options = {});
  /// To compare with: the same card, sent the words again.
  [[nodiscard]] ScoreResult score_streamed(const Profile& profile, const ScoreOptions& options = {});

 private:
  ScoreResult scan(const Profile& profile, const ScoreOptions& options, bool streamed);

  Device& device_;
  const Corpus& corpus_;
  std::vector<WordBlock> blocks_;
  std::vector<Buffer> buffers_;
  Timing upload_;
  double read_ms_ = 0;
};

/// Another profile for a corpus that open_workload() opened, in that corpus's ids. For terms it reads `docs` again.
[[nodiscard]] Profile open_further_profile(const ResidentCorpus& resident, const std::filesystem::path& docs,
                                           const std::filesystem::path& profile, const WorkloadOptions& options = {});

struct LadderStep {
  std::string name;
  Timing timing;
};

struct Ladder {
  std::vector<LadderStep> steps;
  ScoreResult last;  ///< Of the streamed step, beside the CPU. Every step gave these scores.
};

/// The Vitis Bloom-filter tutorial's steps on `tutorial`, a "bloom_flags" card: one buffer, split buffers, the host's
/// work overlapped, and two memory banks if the board has them. Then score_documents() on `streaming`, a "bloom" card.
/// It holds the whole corpus in host memory. Throws CheckError if a step's scores differ from the CPU's.
[[nodiscard]] Ladder climb_ladder(Device& tutorial, Device& streaming, Corpus& corpus, const Profile& profile,
                                  const ScoreOptions& options = {});

}  // namespace starling
