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

/// The document of a position, counted from the block's first. `guess` is that of a position nearby.
std::size_t document_at(std::span<const std::uint32_t> ends, std::uint32_t position, std::size_t guess) {
  std::size_t low = guess;
  std::size_t high = guess;
  for (std::size_t step = 1; low > 0 && ends[low - 1] > position; step *= 2) low -= std::min(step, low);
  for (std::size_t step = 1; high < ends.size() && ends[high] <= position; step *= 2) {
    low = high + 1;
    high = std::min(high + step, ends.size());
  }
  return std::upper_bound(ends.begin() + low, ends.begin() + high, position) - ends.begin();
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
      slots_(std::size_t{1} << slot_bits_, {kNoId, 0}) {
  weights_.reserve(profile.size());
  for (const auto& [id, weight] : profile) {
    check_profile_id(id);
    Slot& slot = slots_[slot_of(id)];
    if (slot.id == id) throw InputError(fmt::format("the profile has the id {} twice", id));
    slot = {id, static_cast<std::uint32_t>(weights_.size())};
    weights_.push_back(weight);
  }
}

// An odd multiplier permutes the 24-bit ids, so even the largest table, which can be full, has a slot for each.
std::size_t Tally::home_of(std::uint32_t id) const { return make_word(id * 0x9e3779U, 0) >> (32 - slot_bits_); }

std::size_t Tally::slot_of(std::uint32_t id) const {
  std::size_t slot = home_of(id);
  while (slots_[slot].id != id && slots_[slot].id != kNoId) slot = (slot + 1) & (slots_.size() - 1);
  return slot;
}

void Tally::add(const WordBlock& block, std::span<const std::uint32_t> hits) {
  const std::size_t first = scores_.size() - 1;
  scores_.resize(scores_.size() + block.document_ends.size());
  std::size_t document = 0;
  std::array<Word, kBatch> words{};
  for (; !hits.empty(); hits = hits.subspan(std::min(kBatch, hits.size()))) {
    const std::size_t count = std::min(kBatch, hits.size());
    for (std::size_t i = 0; i < count; ++i) {
      if (hits[i] >= block.words.size()) throw_stray_hit(hits[i], block);
      words[i] = block.words[hits[i]];
      __builtin_prefetch(&slots_[home_of(id_of(words[i]))]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const Slot slot = slots_[slot_of(id_of(words[i]))];
      if (slot.id == kNoId) continue;
      document = document_at(block.document_ends, hits[i], document);
      __uint128_t frequency = frequency_of(words[i]);
      if (!block.excess.empty()) frequency += excess_at(block, hits[i]);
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
