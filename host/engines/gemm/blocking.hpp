// Cuts C into the blocks that take the least time on a given card and link.
#pragma once

#include <cstddef>
#include <vector>

namespace starling::gemm {

[[nodiscard]] constexpr std::size_t parts_of(std::size_t amount, std::size_t part) {
  return (amount + part - 1) / part;
}

/// The engine's registers, and the bytes that its link moves in a clock.
struct Machine {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t panel_rows = 0;
  std::size_t bank_depth = 0;
  double bytes_in = 0;
  double bytes_out = 0;

  [[nodiscard]] std::size_t groups_in_step() const { return rows / columns; }
};

struct Work {
  std::size_t m = 0;
  std::size_t n = 0;
  std::size_t groups = 0;  ///< The usual depth of a pass over a block, in groups of Machine::columns.

  std::size_t repeats = 1;  ///< Passes over each block, in all batches.
  std::size_t result_bytes = 4;
  bool biased = false;
};

/// In the card's terms: its rows stream through the array, and its columns are the weights.
struct Block {
  std::size_t row = 0;
  std::size_t tile = 0;
  std::size_t rows = 0;
  std::size_t tiles = 0;
};

struct Blocking {
  bool transposed = false;  ///< The card works out the transpose of C.
  std::vector<Block> blocks;
};

/// Clocks for which one pass over the block holds the array.
[[nodiscard]] std::size_t array_clocks(const Machine& machine, const Block& block, std::size_t groups);

/// M and N are at least 1.
[[nodiscard]] Blocking choose_blocking(const Machine& machine, const Work& work);

}  // namespace starling::gemm
