// What a memory or a multiplier of a given size takes. Both the model of RTL and the sheets ask here.
#pragma once

#include <cstdint>
#include <limits>

#include "starling/estimate.hpp"

namespace starling::estimate {

constexpr std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

struct MemoryShape {
  [[nodiscard]] std::uint64_t bits() const { return width * depth; }

  std::uint64_t width = 0;
  std::uint64_t depth = 0;
  std::uint32_t writers = 1;       ///< Ports that write. Each may also read at its own address.
  std::uint32_t shared_reads = 0;  ///< How many of those do.
  std::uint32_t readers = 0;       ///< Ports that only read.
  std::uint64_t lanes = 1;         ///< Groups of columns with a write enable of their own.
  bool shallow = false;            ///< Built from blocks at their widest, of which one is read at a time.
};

/// Of a BRAM36 that is one bit wide, and of two of those in cascade.
inline constexpr std::uint64_t kBlockDepth = 32768;
inline constexpr std::uint64_t kCascadeDepth = 2 * kBlockDepth;

/// What a part offers to memories.
struct MemoryRoom {
  std::uint64_t bram18 = std::numeric_limits<std::uint32_t>::max();
  std::uint64_t luts = 0;
};

/// Whether Vivado, left to itself, puts the memory into block RAM, given that every read is clocked.
[[nodiscard]] bool prefers_block_ram(const MemoryShape& shape);
/// The depth that Vivado builds in block RAM.
[[nodiscard]] std::uint64_t built_depth(std::uint64_t depth);

[[nodiscard]] Cells block_ram(const MemoryShape& shape);
/// For at most one writer.
[[nodiscard]] Cells distributed_ram(const MemoryShape& shape);
[[nodiscard]] Cells register_ram(const MemoryShape& shape);
/// A ROM in LUTs whose contents are not known.
[[nodiscard]] Cells lut_rom(const MemoryShape& shape);
/// LUTs for one bit of a multiplexer.
[[nodiscard]] double multiplexer_luts(std::uint64_t inputs);

/// Widths are in two's complement, so an unsigned operand has one more bit.
struct ProductShape {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t result = 0;
};

inline constexpr std::uint32_t kDspSumBits = 48;
/// Each slice of a wide product takes this many bits of an operand, but for the last.
inline constexpr std::uint32_t kDspShift = 17;

/// A narrower result is left to LUTs.
inline constexpr std::uint32_t kLeastDspResult = 7;

/// By the widths as they are written: an unsigned operand has no sign.
[[nodiscard]] bool prefers_dsp(std::size_t a, std::size_t b, std::size_t result);
[[nodiscard]] Cells dsp_multiplier(const ProductShape& shape);
/// The same, for a product that was tiled as `written` before the top bits of its operands turned out to be zero.
[[nodiscard]] Cells dsp_multiplier(const ProductShape& shape, const ProductShape& written);
/// `rows` partial products of `columns` bits each, of which the low `result` columns are summed.
[[nodiscard]] Cells lut_multiplier(std::uint32_t columns, std::uint32_t rows, std::uint32_t result);

}  // namespace starling::estimate
