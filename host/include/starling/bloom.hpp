// Scoring documents, with the card's Bloom engine or on the CPU alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "starling/corpus.hpp"
#include "starling/device.hpp"
#include "starling/timeline.hpp"

namespace starling {

struct ScoreOptions {
  bool verify = false;      ///< Check every flag against the scalar reference, and throw CheckError.
  bool beside_cpu = false;  ///< Also time the tuned CPU scorer on the same words, and check the scores against it.
  std::size_t buffer_words = 1 << 20;  ///< Of one job.
  Progress progress;
  /// Sees each block with the positions of its flagged words, in nearly ascending order.
  std::function<void(const WordBlock&, std::span<const std::uint32_t>)> on_hits;
};

/// Times run from words in host memory to scores. Reading the corpus is the same for card and CPU, and stands apart.
struct ScoreResult {
  std::vector<std::uint64_t> scores;
  std::uint64_t words = 0;
  std::uint64_t hits = 0;
  double read_ms = 0;
  std::optional<double> cpu_ms;  ///< The tuned CPU scorer, on one core.
  std::optional<Timing> timing;  ///< The card.
};

/// The device must hold the "bloom" engine, and load no other filter meanwhile.
[[nodiscard]] ScoreResult score_documents(Device& device, Corpus& corpus, const Profile& profile,
                                          const ScoreOptions& options = {});

[[nodiscard]] ScoreResult score_documents_on_cpu(Corpus& corpus, const Profile& profile,
                                                 const ScoreOptions& options = {});

}  // namespace starling
