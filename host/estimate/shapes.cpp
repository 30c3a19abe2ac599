// The shapes are those of AMD's UG473 (block RAM), UG474 (CLB) and UG479 (DSP48E1).
#include "host/estimate/shapes.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace starling::estimate {
namespace {

constexpr std::uint64_t kWidestDepth = 1024;
constexpr std::uint64_t kMostTrimmedDepth = 1 << 20;
/// A product stays in LUTs if one operand is this narrow, or both are within the second limit.
constexpr std::uint32_t kFabricOperandBits = 4;
constexpr std::uint32_t kFabricSquareBits = 9;
constexpr std::uint32_t kDspWideBits = 25;
constexpr std::uint32_t kDspNarrowBits = 18;

constexpr auto kFields = {&Cells::mapped_luts, &Cells::lut_pairs,    &Cells::fixed_luts, &Cells::ram_luts,
                          &Cells::srl_luts,    &Cells::ffs,          &Cells::carry4,     &Cells::bram18,
                          &Cells::dsps,        &Cells::control_sets, &Cells::memory_bits};

/// BRAM18s side by side, for a depth that Vivado builds.
std::uint64_t blocks_for(std::uint64_t width, std::uint64_t depth, bool may_be_wide) {
  if (depth <= 512 && may_be_wide) return divide_up(width, 36);
  if (depth <= 1024) return divide_up(width, 18);
  if (depth == 2048) return divide_up(width, 9);
  if (depth == 4096) return width / 9 * 2 + divide_up(width % 9, 4);
  if (depth == 8192) return divide_up(width, 2);
  return width * (depth / 16384);
}

/// The top bits of an operand that are too few for a slice of their own, if the last full one takes `last`.
std::uint32_t stray_bits(std::uint32_t bits, std::uint32_t last) {
  const std::uint32_t over = bits <= last ? 0 : (bits - last) % kDspShift;
  return over <= kFabricOperandBits ? over : 0;
}

struct Operand {
  std::uint32_t written = 0;
  std::uint32_t live = 0;  ///< With a sign.
};

Cells tiled(Operand wide, Operand narrow, std::uint32_t result) {
  Cells strays;
  const auto pieces = [&](Operand operand, std::uint32_t last, std::uint32_t other) {
    const std::uint32_t stray = stray_bits(operand.written, last), bits = operand.written - stray;
    if (result >= bits && operand.live > bits) strays += lut_multiplier(other, operand.live - bits, result - bits + 1);
    return std::min(bits <= last ? 1 : 1 + divide_up(bits - last, kDspShift),
                    std::max<std::uint64_t>(1, divide_up(operand.live - 1, kDspShift)));
  };
  const std::uint64_t rows = pieces(wide, kDspWideBits, narrow.live);
  const std::uint64_t columns = pieces(narrow, kDspNarrowBits, wide.live);
  Cells cells;
  for (std::uint32_t i = 0; i < rows; ++i) {
    for (std::uint32_t j = 0; j < columns; ++j) cells.dsps += (i + j) * kDspShift < result ? 1 : 0;
  }
  // Vivado cascades the slices in twos, and sums those in the fabric.
  if (cells.dsps > 2) {
    cells.fixed_luts = (divide_up(cells.dsps, 2) - 1.0) * (result - kDspShift) * (cells.dsps > 4 ? 0.6 : 1);
    cells.carry4 = divide_up(cells.fixed_luts, 4);
  }
  return cells += strays;
}

}  // namespace

Cells& Cells::operator+=(const Cells& other) {
  for (const auto field : kFields) this->*field += other.*field;
  return *this;
}

Cells Cells::operator*(double factor) const {
  Cells scaled = *this;
  for (const auto field : kFields) scaled.*field *= factor;
  return scaled;
}

bool prefers_block_ram(const MemoryShape& shape) {
  if (shape.writers == 0) return shape.depth > 64 && shape.bits() >= 2048;
  return shape.writers == 2 || (shape.depth >= 32 && shape.bits() >= 2048);
}

std::uint64_t built_depth(std::uint64_t depth) {
  const bool trimmed = depth > kCascadeDepth && depth <= kMostTrimmedDepth;
  return trimmed ? divide_up(depth, kBlockDepth) * kBlockDepth : std::bit_ceil(depth);
}

double multiplexer_luts(std::uint64_t inputs) {
  return inputs <= 1 ? 0 : divide_up(inputs, 4) + multiplexer_luts(divide_up(inputs, 16));
}

Cells block_ram(const MemoryShape& shape) {
  const std::uint64_t bank_depth = shape.shallow ? kWidestDepth : kCascadeDepth;
  const std::uint64_t banks = divide_up(shape.shallow ? shape.depth : built_depth(shape.depth), bank_depth);
  const std::uint64_t depth = shape.shallow ? std::min(shape.depth, kWidestDepth) : built_depth(shape.depth);
  const std::uint32_t free_ports = 2 - std::min(shape.writers, 1U);
  const std::uint64_t copies = std::max<std::uint64_t>(1, divide_up(shape.readers, free_ports));
  // A write enable covers a byte of 8 or 9 bits. Lanes of any other width cannot share a block.
  const std::uint64_t lane_width = divide_up(shape.width, shape.lanes);
  const bool bytes = lane_width % 8 == 0 || lane_width % 9 == 0;
  const auto blocks = [&](bool may_be_wide) {
    return shape.lanes == 1 || (bytes && depth <= 2048) ? blocks_for(shape.width, depth, may_be_wide)
                                                        : shape.lanes * blocks_for(lane_width, depth, may_be_wide);
  };
  // A copy with one read and at most one write may use the double width.
  const std::uint64_t reads = shape.shared_reads + shape.readers;
  const std::uint64_t wide = shape.writers == 0 ? reads % 2 : shape.writers == 1 && reads <= copies ? copies : 0;
  Cells cells{.bram18 = 1.0 * (wide * blocks(true) + (copies - wide) * blocks(false)),
              .memory_bits = 1.0 * shape.bits()};
  if (shape.shallow) cells.bram18 *= banks;
  if (banks > 1) {
    cells.fixed_luts = reads * shape.width * multiplexer_luts(banks) * (banks == 2 ? 0.5 : 1) +
                       banks * (shape.shallow ? shape.lanes + reads : shape.writers);
    cells.ffs = reads * std::bit_width(banks - 1);
  }
  return cells;
}

Cells distributed_ram(const MemoryShape& shape) {
  Cells cells{.memory_bits = 1.0 * shape.bits()};
  std::uint64_t banks = 1;
  if (shape.readers == 0) {
    banks = divide_up(shape.depth, 256);
    // The depth is made up of RAMs of 256, 128, 64, 32 and 16 words.
    const std::uint64_t sixteens = divide_up(shape.depth, 16);
    const std::uint64_t column_luts = sixteens / 4 + std::popcount(sixteens % 4);
    cells.ram_luts = shape.width * column_luts;
  } else if (shape.shared_reads == 1 && shape.readers == 1) {
    banks = divide_up(shape.depth, 128);
    cells.ram_luts = shape.width * 2 * divide_up(shape.depth, 64);
    if (shape.depth <= 32) cells.ram_luts = divide_up(shape.width, 2) * 2;
  } else {
    banks = divide_up(shape.depth, 64);
    const std::uint64_t groups =
        shape.lanes * divide_up(divide_up(shape.width, shape.lanes), shape.depth <= 32 ? 6 : 3);
    cells.ram_luts = 4 * groups * banks * (shape.readers + shape.shared_reads);
  }
  if (banks > 1) {
    cells.fixed_luts =
        (shape.readers + shape.shared_reads) * shape.width * multiplexer_luts(banks) + banks * shape.lanes;
  }
  return cells;
}

Cells register_ram(const MemoryShape& shape) {
  const double reads = shape.readers + shape.shared_reads;
  const double write_multiplexers = shape.writers > 1 ? shape.bits() * divide_up(shape.writers - 1, 2) : 0;
  const double decoders = shape.depth * shape.writers * shape.lanes;
  return {.fixed_luts = reads * shape.width * multiplexer_luts(shape.depth) + write_multiplexers + decoders,
          .ffs = 1.0 * shape.bits(),
          .control_sets = 1.0 * shape.depth * shape.lanes,
          .memory_bits = 1.0 * shape.bits()};
}

Cells lut_rom(const MemoryShape& shape) {
  const std::uint64_t tables = divide_up(shape.depth, 64);
  return {.fixed_luts = shape.readers * shape.width * (tables + multiplexer_luts(divide_up(tables, 4))),
          .memory_bits = 1.0 * shape.bits()};
}

bool prefers_dsp(std::size_t a, std::size_t b, std::size_t result) {
  return std::min(a, b) > kFabricOperandBits && std::max(a, b) > kFabricSquareBits && result >= kLeastDspResult;
}

Cells dsp_multiplier(const ProductShape& shape) { return dsp_multiplier(shape, shape); }

Cells dsp_multiplier(const ProductShape& shape, const ProductShape& written) {
  const auto cost = [&](const Operand& wide, const Operand& narrow) {
    const Cells cells = tiled({wide.written, wide.written}, {narrow.written, narrow.written}, written.result);
    return std::pair(cells.dsps, cells.fixed_luts);
  };
  const Operand a{written.a, shape.a}, b{written.b, shape.b};
  return cost(a, b) <= cost(b, a) ? tiled(a, b, shape.result) : tiled(b, a, shape.result);
}

Cells lut_multiplier(std::uint32_t columns, std::uint32_t rows, std::uint32_t result) {
  double products = 0;
  for (std::uint32_t row = 0; row < std::min(rows, result); ++row) products += std::min(columns, result - row);
  return {.fixed_luts = products, .carry4 = 1.0 * divide_up(products, 7)};
}

}  // namespace starling::estimate
