// The engine's job format: from slices to steps, and from a reply to rows of sums.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/engines/gemm/block.hpp"
#include "starling/matrix.hpp"

namespace starling::gemm {

/// One INT8 product, of two sets of lines.
struct Term {
  MatrixView a;
  MatrixView b;
};

/// What the card does to each sum on its way out. Each list is empty, or has a word for each column.
struct Finish {
  std::vector<std::int32_t> bias;  ///< Not empty if there are scales.
  std::vector<std::uint32_t> scales;
  bool relu = false;

  [[nodiscard]] std::size_t result_bytes() const { return scales.empty() ? 4 : 1; }
};

/// What one block adds up. Terms lie end to end along K, each padded to whole groups; this is a run of those groups.
struct Pass {
  std::span<const Term> terms;
  std::size_t first_group = 0;
  std::size_t groups = 0;
};

/// A product with no depth still takes a group, of zeros.
[[nodiscard]] inline std::size_t groups_in_term(const Machine& machine, std::size_t k) {
  return k == 0 ? 1 : parts_of(k, machine.columns);
}

class Packer {
 public:
  Packer(const Machine& machine, bool transposed, const Finish& finish)
      : machine_(machine), transposed_(transposed), finish_(finish) {}

  [[nodiscard]] std::size_t steps_in(const Pass& pass) const { return machine_.steps_in(pass.groups); }
  /// Appends one of the steps of a pass over a block, after its share of the stock.
  void pack(std::size_t batch, const Block& block, const Pass& pass, std::size_t step,
            std::vector<std::int8_t>& payload) const;

  [[nodiscard]] std::size_t reply_bytes(const Block& block) const {
    return block.rows * block.tiles * machine_.columns * finish_.result_bytes();
  }
  /// The block's sums as rows of C, `stride` apart, with the padding of its last tile.
  void unpack(const Block& block, const std::byte* reply, std::int32_t* sums, std::size_t stride) const;

 private:
  [[nodiscard]] Pass part_of(const Pass& pass, std::size_t step) const;
  void pack_word(std::size_t rows, std::size_t tiles, std::size_t groups, std::uint32_t flags,
                 std::vector<std::int8_t>& payload) const;
  void pack_stock(std::size_t batch, const Stock& stock, const Pass& pass, std::uint32_t flags,
                  std::vector<std::int8_t>& payload) const;
  void pack_panel(std::size_t batch, std::size_t row, std::size_t rows, const Pass& step,
                  std::vector<std::int8_t>& payload) const;
  void pack_tiles(std::size_t batch, const Block& block, const Pass& step, std::vector<std::int8_t>& payload) const;
  void pack_biases(const Block& block, std::vector<std::int8_t>& payload) const;

  const Machine& machine_;
  bool transposed_;
  const Finish& finish_;
};

}  // namespace starling::gemm
