// Packing words and checking what callers pass in.
#pragma once

#include <fmt/core.h>

#include <cstdint>

#include "starling/corpus.hpp"
#include "starling/error.hpp"

namespace starling::scoring {

inline constexpr int kFrequencyBits = 8;
inline constexpr int kIdBits = 24;
inline constexpr std::uint32_t kMaxFrequency = (1U << kFrequencyBits) - 1;

constexpr Word make_word(std::uint32_t id, std::uint32_t frequency) { return id << kFrequencyBits | frequency; }
constexpr std::uint32_t id_of(Word word) { return word >> kFrequencyBits; }
constexpr std::uint32_t frequency_of(Word word) { return word & kMaxFrequency; }

inline void check_profile_id(std::uint32_t id) {
  if (id >= kWordIds) throw InputError(fmt::format("the profile's id {} is above the limit of {}", id, kWordIds - 1));
}

[[noreturn]] inline void throw_stray_hit(std::uint32_t hit, const WordBlock& block) {
  throw CheckError(fmt::format("a hit at position {} lies outside its block of {} words", hit, block.words.size()));
}

/// Empties a block for refilling, but keeps its memory. Returns how many words it may take.
inline std::size_t start_block(WordBlock& block, std::size_t max_words) {
  if (max_words == 0) throw InputError("a block must have room for at least one word");
  block.words = {};
  block.document_ends.clear();
  block.excess.clear();
  return max_words < UINT32_MAX ? max_words : UINT32_MAX;
}

inline bool has_content(const WordBlock& block) { return !block.words.empty() || !block.document_ends.empty(); }

}  // namespace starling::scoring
