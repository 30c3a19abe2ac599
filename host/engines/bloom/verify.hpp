#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "starling/scoring.hpp"

namespace starling {

/// Throws CheckError unless `hits`, in any order, are the words that the scalar reference flags, each once.
/// The message counts words from `first_word`.
void verify_flags(const BloomFilter& filter, std::span<const Word> words, std::vector<std::uint32_t> hits,
                  std::uint64_t first_word);

/// Throws CheckError at the first document whose scores differ.
void verify_scores(std::span<const std::uint64_t> card, std::span<const std::uint64_t> cpu, const Corpus& corpus);

}  // namespace starling
