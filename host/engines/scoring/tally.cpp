#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "host/engines/scoring/words.hpp"
#include "starling/scoring.hpp"

namespace starling {
namespace {

using namespace scoring;

constexpr std::uint32_t kNoId = kWordIds;
constexpr std::size_t kBatch = 256;
constexpr std::size_t kAhead = 32;
constexpr unsigned kSieveBits = 19;

/// Multiplying by an odd number permutes the 24-bit ids; the top `bits` of the product are the hash.
std::size_t hash_of(std::uint32_t id, unsigned bits) { return make_word(id * 0x9e3779U, 0) >> (32 - bits); }

/// The document of a position, counted from the block's first. `guess` is that of the hit before.
std::size_t document_at(std::span<const std::uint32_t> ends, std::uint32_t position, std::size_t guess) {
  if ((guess == 0 || ends[guess - 1] <= position) && (guess == ends.size() || position < ends[guess])) return guess;
  // This is std::upper_bound without its branches.
  std::size_t low = 0;
  for (std::size_t size = ends.size(); size > 1; size -= size / 2) {
    low += ends[low + size / 2] <= position ? size / 2 : 0;
  }
  return low + (ends[low] <= position ? 1 : 0);
}

std::uint64_t excess_at(const WordBlock& block, std::uint32_t position) {
  const auto found = std::partition_point(block.excess.begin(), block.excess.end(),
                                          [&](const WordBlock::Excess& excess) { return excess.position < position; });
  return found != block.excess.end() && found->position == position ? found->count : 0;
}

}  // namespace

Tally::Tally(const Profile& profile, const Corpus* corpus)
    : corpus_(corpus),
      slot_bits_(std::clamp<unsigned>(std::bit_width(std::bit_ceil(profile.size())) + 1, 10, kIdBits)),
      slots_(std::size_t{1} << slot_bits_, {kNoId, 0}),
      sieve_((1U << kSieveBits) / 64) {
  weights_.reserve(profile.size());
  for (const auto& [id, weight] : profile) {
    check_profile_id(id);
    Slot& slot = slots_[slot_of(id)];
    if (slot.id == id) throw InputError(fmt::format("the profile has the id {} twice", id));
    slot = {id, static_cast<std::uint32_t>(weights_.size())};
    weights_.push_back(weight);
    const std::size_t bit = hash_of(id, kSieveBits);
    sieve_[bit / 64] |= std::uint64_t{1} << bit % 64;
  }
}

// The largest table can be full, but there the hash gives each id a slot of its own.
std::size_t Tally::slot_of(std::uint32_t id) const {
  std::size_t slot = hash_of(id, slot_bits_);
  while (slots_[slot].id != id && slots_[slot].id != kNoId) slot = (slot + 1) & (slots_.size() - 1);
  return slot;
}

void Tally::add(const WordBlock& block, std::span<const std::uint32_t> hits) {
  const std::size_t first = scores_.size() - 1;
  scores_.resize(scores_.size() + block.document_ends.size());
  std::size_t document = 0;
  std::array<std::uint32_t, kBatch> candidates{};
  for (std::size_t begin = 0; begin < hits.size(); begin += kBatch) {
    // Most hits are false positives. The sieve drops them without a branch to mispredict, so cache misses overlap.
    std::size_t count = 0;
    for (std::size_t i = begin; i < std::min(begin + kBatch, hits.size()); ++i) {
      if (hits[i] >= block.words.size()) throw_stray_hit(hits[i], block);
      const std::size_t later = hits[std::min(i + kAhead, hits.size() - 1)];
      __builtin_prefetch(block.words.data() + std::min(later, block.words.size()));
      candidates[count] = hits[i];
      const std::size_t bit = hash_of(id_of(block.words[hits[i]]), kSieveBits);
      count += sieve_[bit / 64] >> bit % 64 & 1;
    }
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t hit = candidates[i];
      const Word word = block.words[hit];
      const Slot slot = slots_[slot_of(id_of(word))];
      if (slot.id == kNoId) continue;
      document = document_at(block.document_ends, hit, document);
      __uint128_t frequency = frequency_of(word);
      if (!block.excess.empty()) frequency += excess_at(block, hit);
      std::uint64_t& score = scores_[first + document];
      std::uint64_t term = 0;
      if (__builtin_mul_overflow(frequency, weights_[slot.entry], &term) ||
          __builtin_add_overflow(score, term, &score)) {
        overflow(first + document);
      }
    }
  }
}

std::vector<std::uint64_t> Tally::take_scores() {
  std::vector<std::uint64_t> ended = std::exchange(scores_, {scores_.back()});
  ended.pop_back();
  taken_ += ended.size();
  return ended;
}

void Tally::overflow(std::size_t score_index) const {
  const std::size_t document = taken_ + score_index;
  throw InputError(fmt::format("the score of document {} does not fit in 64 bits; lower the profile's weights",
                               corpus_ != nullptr ? corpus_->document_name(document) : std::to_string(document)));
}

}  // namespace starling
