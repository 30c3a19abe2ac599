// The Bloom driver's loop, for words from anywhere.
#pragma once

#include <functional>
#include <optional>

#include "starling/bloom.hpp"
#include "starling/scoring.hpp"

namespace starling {

struct Scan {
  const WordBlock* block;  ///< It must last until its slot of the ring comes round again.
  Request request;
  double progress;
};

/// Loads the profile's filter, and scores each block that `next` gives for a slot of the ring.
[[nodiscard]] ScoreResult scan_blocks(Device& device, const Corpus& corpus, const Profile& profile,
                                      const ScoreOptions& options,
                                      const std::function<std::optional<Scan>(std::size_t slot)>& next);

/// Corpus::read with the options' size, which adds its time to `read_ms`.
bool read_block(Corpus& corpus, const ScoreOptions& options, WordBlock& block, double& read_ms);

/// Builds the filter and queues its load, then builds the weights meanwhile.
void load_profile(Timeline& timeline, JobRing& ring, const Corpus& corpus, const Profile& profile,
                  std::optional<BloomFilter>& filter, std::optional<Tally>& tally);

}  // namespace starling
