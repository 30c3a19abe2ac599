// The terms in which the driver plans a product.
#pragma once

#include <algorithm>
#include <cstddef>

namespace starling::gemm {

[[nodiscard]] constexpr std::size_t parts_of(std::size_t amount, std::size_t part) {
  return (amount + part - 1) / part;
}

/// The engine's registers, and its link in the card's clocks.
struct Machine {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t panel_rows = 0;
  std::size_t panel_depth = 0;
  std::size_t bank_depth = 0;
  std::size_t result_depth = 0;
  double bytes_in = 0;
  double bytes_out = 0;
  double job_gap = 0;  ///< From the end of one reply to the first beat of the next job.

  [[nodiscard]] std::size_t groups_in_step() const { return rows / columns; }
  [[nodiscard]] std::size_t steps_in(std::size_t groups) const { return parts_of(groups, groups_in_step()); }
};

struct Work {
  std::size_t m = 0;
  std::size_t n = 0;
  std::size_t groups = 0;  ///< The usual depth of a pass over a block, in groups of Machine::columns.

  std::size_t batches = 1;
  std::size_t passes = 1;  ///< Over each block.
  std::size_t result_bytes = 4;
  bool biased = false;
};

/// Some of the rows of a band's panels, which are numbered from the first step's to the last's.
struct Stock {
  std::size_t row = 0;   ///< Where the band starts.
  std::size_t rows = 0;  ///< Its height.
  std::size_t first = 0;
  std::size_t count = 0;
};

/// In the card's terms: its rows stream through the array, and its columns are the weights.
/// Blocks with the same rows are a band, and use the same panels.
struct Block {
  std::size_t row = 0;
  std::size_t tile = 0;
  std::size_t rows = 0;
  std::size_t tiles = 0;

  std::size_t stocked = 0;  ///< Rows of its panels that the card has already.
  bool keeps = false;       ///< It leaves its panels to the next block.
  Stock ahead;              ///< Sent along with it, for the next band. Only if all its own rows are stocked.
};

/// Clocks for which one pass over the block holds the array.
[[nodiscard]] inline std::size_t array_clocks(const Machine& machine, const Block& block, std::size_t groups) {
  return machine.steps_in(groups) * block.tiles * std::max(block.rows, machine.rows);
}

}  // namespace starling::gemm
