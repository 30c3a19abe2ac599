#pragma once

#include <cstdint>
#include <vector>

#include "starling/murmur.hpp"

namespace starling {

/// The payload of one hash job.
struct TokenBuffer {
  std::vector<std::uint32_t> tokens;
  std::vector<std::uint32_t> finished_keys;  ///< In the order in which the engine returns their hashes.
};

/// Lays a batch out as rounds of tokens (see rtl/murmur/murmur_lane.sv). A slot takes the next key as soon as it has
/// finished one, so no slot idles until the keys run out.
class TokenPacker {
 public:
  TokenPacker(const Keys& keys, std::size_t slots);

  [[nodiscard]] bool done() const { return rounds_in_next_tile() == 0; }
  /// Refills `buffer` with up to `max_rounds` rounds.
  void pack(TokenBuffer& buffer, std::size_t max_rounds);

 private:
  /// A key that goes on in the next tile.
  struct Slot {
    std::uint32_t key = 0;
    bool needs_length = false;
    std::span<const std::byte> blocks;
  };

  [[nodiscard]] std::size_t rounds_in_next_tile() const;
  void fill_column(std::size_t slot, std::size_t rounds);
  void append_tile(TokenBuffer& buffer, std::size_t rounds);

  const Keys& keys_;
  std::size_t next_key_ = 0;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> columns_;  ///< The tile, a slot after another: small enough for the first-level cache.
  std::vector<std::uint32_t> endings_;  ///< The tile, a round after another: the key that ends at each token.
};

}  // namespace starling
