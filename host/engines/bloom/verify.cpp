#include "host/engines/bloom/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "starling/error.hpp"

namespace starling {

void verify_flags(const BloomFilter& filter, std::span<const Word> words, std::vector<std::uint32_t> hits,
                  std::uint64_t first_word) {
  std::ranges::sort(hits);
  auto hit = hits.begin();
  for (std::size_t position = 0; position < words.size(); ++position) {
    int flagged = 0;
    for (; hit != hits.end() && *hit == position; ++hit) ++flagged;
    const int expected = filter.flags(words[position]) ? 1 : 0;
    if (flagged == expected) continue;
    throw CheckError(fmt::format("word {} (id {}) was flagged {} times, and the reference says {}",
                                 first_word + position, words[position] >> 8, flagged, expected));
  }
  if (hit != hits.end()) throw CheckError(fmt::format("word {} is flagged, and is past the end", first_word + *hit));
}

void verify_scores(std::span<const std::uint64_t> card, std::span<const std::uint64_t> cpu, const Corpus& corpus) {
  if (card.size() != cpu.size()) throw CheckError("there is not one score for each document");
  const auto [on_card, on_cpu] = std::ranges::mismatch(card, cpu);
  if (on_card == card.end()) return;
  throw CheckError(fmt::format("document {}: the card's score is {}, and the CPU's {}",
                               corpus.document_name(on_card - card.begin()), *on_card, *on_cpu));
}

}  // namespace starling
