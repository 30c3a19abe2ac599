#include "host/engines/murmur/token_packer.hpp"

#include <algorithm>
#include <cstring>

#include "starling/map/murmur.hpp"

namespace starling {
namespace {

constexpr std::size_t kTileRounds = 128;
// Most keys are copied as this many bytes, whatever their length: a copy of fixed size has no branch to mispredict.
constexpr std::size_t kShortKeyBytes = 64;
constexpr std::size_t kColumnTokens = kTileRounds + kShortKeyBytes / 4 + 1;
constexpr std::uint32_t kNoKey = UINT32_MAX;

std::uint32_t head_token(std::uint32_t last_word, std::size_t length) {
  const std::uint32_t tail = last_word & ((1U << length % 4 * 8) - 1);
  return tail | static_cast<std::uint32_t>(std::min<std::size_t>(length, map::murmur::kCodeLong)) << 24;
}

}  // namespace

TokenPacker::TokenPacker(const Keys& keys, std::size_t slots)
    : keys_(keys), slots_(slots), columns_(slots * kColumnTokens), endings_(slots * kTileRounds) {}

std::size_t TokenPacker::rounds_in_next_tile() const {
  // Tiles shrink towards the end of the batch, so that its last keys are shared among all slots.
  if (const std::size_t keys_left = keys_.size() - next_key_; keys_left > 0) {
    return std::clamp<std::size_t>((keys_.bytes_from(next_key_) + keys_left) / 4 / slots_.size(), 1, kTileRounds);
  }
  std::size_t longest = 0;
  for (const Slot& slot : slots_) longest = std::max(longest, slot.blocks.size() / 4 + (slot.needs_length ? 1 : 0));
  return std::min(longest, kTileRounds);
}

void TokenPacker::pack(TokenBuffer& buffer, std::size_t max_rounds) {
  buffer.tokens.clear();
  buffer.finished_keys.clear();
  while (const std::size_t rounds = std::min(max_rounds, rounds_in_next_tile())) {
    std::fill_n(endings_.begin(), rounds * slots_.size(), kNoKey);
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) fill_column(slot, rounds);
    append_tile(buffer, rounds);
    max_rounds -= rounds;
  }
}

void TokenPacker::fill_column(std::size_t slot, std::size_t rounds) {
  std::uint32_t* const column = &columns_[slot * kColumnTokens];
  const auto end_key = [&](std::size_t after, std::uint32_t key) {
    endings_[(after - 1) * slots_.size() + slot] = key;
  };
  Slot& open = slots_[slot];
  for (std::size_t at = 0; at < rounds;) {
    if (open.needs_length) {
      column[at++] = keys_[open.key].size();
      open.needs_length = false;
    } else if (!open.blocks.empty()) {
      const std::size_t count = std::min(open.blocks.size() / 4, rounds - at);
      std::memcpy(column + at, open.blocks.data(), count * 4);
      open.blocks = open.blocks.subspan(count * 4);
      at += count;
      if (open.blocks.empty()) end_key(at, open.key);
    } else if (next_key_ == keys_.size()) {
      column[at++] = map::murmur::kCodeIdle << 24;
    } else {
      const std::span<const std::byte> key = keys_[next_key_];
      const std::size_t blocks = key.size() / 4;
      std::uint32_t last_word = 0;
      if (key.size() <= kShortKeyBytes && at + blocks < rounds && keys_.bytes_from(next_key_) >= kShortKeyBytes + 4) {
        std::memcpy(&last_word, key.data() + blocks * 4, 4);
        std::memcpy(column + at + 1, key.data(), kShortKeyBytes);
        column[at] = head_token(last_word, key.size());
        at += 1 + blocks;
      } else {
        std::ranges::copy(key.subspan(blocks * 4), reinterpret_cast<std::byte*>(&last_word));
        column[at++] = head_token(last_word, key.size());
        open = {static_cast<std::uint32_t>(next_key_), key.size() >= map::murmur::kCodeLong, key.first(blocks * 4)};
      }
      if (open.blocks.empty()) end_key(at, next_key_);
      ++next_key_;
    }
  }
}

void TokenPacker::append_tile(TokenBuffer& buffer, std::size_t rounds) {
  const std::size_t slots = slots_.size();
  buffer.tokens.resize(buffer.tokens.size() + rounds * slots);
  std::uint32_t* token = buffer.tokens.data() + buffer.tokens.size() - rounds * slots;
  std::uint32_t* const endings = endings_.data();
  std::size_t finished = 0;
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t slot = 0; slot < slots; ++slot) {
      *token++ = columns_[slot * kColumnTokens + round];
      const std::uint32_t key = endings[round * slots + slot];
      endings[finished] = key;
      finished += key != kNoKey ? 1 : 0;
    }
  }
  buffer.finished_keys.insert(buffer.finished_keys.end(), endings, endings + finished);
}

}  // namespace starling
