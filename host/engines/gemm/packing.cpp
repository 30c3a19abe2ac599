#include "host/engines/gemm/packing.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "starling/map/gemm.hpp"

namespace starling::gemm {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t kSide = 16;
using Row [[gnu::vector_size(kSide)]] = std::int8_t;

/// Transposes 16x16 bytes: four perfect shuffles of the rows swap the two halves of each byte's index.
void copy_square_transposed(const std::int8_t* from, std::ptrdiff_t from_stride, std::int8_t* to, std::size_t stride) {
  std::array<Row, kSide> rows;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kSide; ++i) std::memcpy(&rows[i], from + std::ptrdiff_t(i) * from_stride, kSide);
#pragma GCC unroll 4
  for (int shuffle = 0; shuffle < 4; ++shuffle) {
    const auto before = rows;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kSide / 2; ++i) {
      const Row top = before[i];
      const Row bottom = before[i + kSide / 2];
      rows[2 * i] = __builtin_shufflevector(top, bottom, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      rows[2 * i + 1] =
          __builtin_shufflevector(top, bottom, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    }
  }
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kSide; ++i) std::memcpy(to + i * stride, &rows[i], kSide);
}

struct Window {
  std::size_t row;
  std::size_t column;
  std::size_t rows;
  std::size_t columns;
};

/// Copies the part of `window` that lies inside the matrix to rows that are `stride` apart.
void copy_window(const MatrixView& matrix, std::size_t batch, Window window, std::int8_t* to, std::size_t stride) {
  const std::size_t rows = std::min(window.rows, matrix.rows - window.row);
  const std::size_t columns = std::min(window.columns, matrix.columns - window.column);
  const auto* const corner =
      static_cast<const std::int8_t*>(matrix.data) + matrix.offset(batch, window.row, window.column);
  const auto at = [corner, down = matrix.row_stride, across = matrix.column_stride](std::size_t row,
                                                                                    std::size_t column) {
    return corner + std::ptrdiff_t(row) * down + std::ptrdiff_t(column) * across;
  };

  const std::size_t fast_columns = columns / kSide * kSide;
  std::size_t fast_rows = 0;
  if (matrix.column_stride == 1) {
    for (; fast_rows < rows; ++fast_rows) {
      const std::int8_t* const from = at(fast_rows, 0);
      for (std::size_t i = 0; i < fast_columns; i += kSide) std::memcpy(to + fast_rows * stride + i, from + i, kSide);
    }
  } else if (matrix.row_stride == 1) {
    for (; fast_rows + kSide <= rows; fast_rows += kSide) {
      for (std::size_t i = 0; i < fast_columns; i += kSide) {
        copy_square_transposed(at(fast_rows, i), matrix.column_stride, to + fast_rows * stride + i, stride);
      }
    }
  }
  for (std::size_t row = fast_columns == columns ? fast_rows : 0; row < rows; ++row) {
    for (std::size_t i = row < fast_rows ? fast_columns : 0; i < columns; ++i) to[row * stride + i] = *at(row, i);
  }
}

/// Appends zeros, and returns the first of them.
std::int8_t* extend(std::vector<std::int8_t>& payload, std::size_t bytes) {
  payload.resize(payload.size() + bytes);
  return payload.data() + payload.size() - bytes;
}

std::uint32_t flag(bool set, std::uint32_t bit) { return std::uint32_t{set} << bit; }

/// Calls `visit(term, first, count, done)` for each term's part of a step: `count` values of K from the term's `first`,
/// which come after `done` others.
template <typename Visit>
void for_each_term(const Machine& machine, const Pass& step, Visit visit) {
  const std::size_t term_groups = groups_in_term(machine, step.terms.front().a.columns);
  for (std::size_t done = 0; done < step.groups;) {
    const std::size_t group = (step.first_group + done) % term_groups;
    const std::size_t groups = std::min(step.groups - done, term_groups - group);
    visit(step.terms[(step.first_group + done) / term_groups], group * machine.columns, groups * machine.columns,
          done * machine.columns);
    done += groups;
  }
}

}  // namespace

void Packer::pack(std::size_t batch, const Block& block, const Pass& pass, std::size_t step,
                  std::vector<std::int8_t>& payload) const {
  namespace map = map::gemm;
  const std::uint32_t keep = flag(block.keeps, map::kStockKeep);
  if (block.keeps && step == 0) pack_word(0, 0, 1, keep, payload);

  const std::size_t panel_end = (step + 1) * block.rows;
  const bool brings_panel = block.stocked <= step * block.rows;
  if (!brings_panel && block.stocked < panel_end) {
    pack_stock(batch, {block.row, block.rows, block.stocked, panel_end - block.stocked}, pass, keep, payload);
  }
  Stock share = block.ahead;
  share.first += block.ahead.count * step / steps_in(pass);
  share.count = block.ahead.first + block.ahead.count * (step + 1) / steps_in(pass) - share.first;
  pack_stock(batch, share, pass, keep, payload);

  const Pass part = part_of(pass, step);
  const bool last = step + 1 == steps_in(pass);
  pack_word(block.rows, block.tiles, part.groups,
            flag(last, map::kStepLast) | flag(!finish_.bias.empty(), map::kStepBias) |
                flag(!finish_.scales.empty(), map::kStepQuantise) | flag(finish_.relu, map::kStepRelu),
            payload);
  if (brings_panel) pack_panel(batch, block.row, block.rows, part, payload);
  pack_tiles(batch, block, part, payload);
  if (last && !finish_.bias.empty()) pack_biases(block, payload);
}

Pass Packer::part_of(const Pass& pass, std::size_t step) const {
  // Steps of equal depth keep the link evenly busy.
  const std::size_t begin = pass.groups * step / steps_in(pass);
  const std::size_t end = pass.groups * (step + 1) / steps_in(pass);
  return {pass.terms, pass.first_group + begin, end - begin};
}

void Packer::pack_word(std::size_t rows, std::size_t tiles, std::size_t groups, std::uint32_t flags,
                       std::vector<std::int8_t>& payload) const {
  namespace map = map::gemm;
  const std::uint32_t word = rows << map::kStepRows | tiles << map::kStepTiles | groups << map::kStepGroups | flags;
  std::memcpy(extend(payload, machine_.columns), &word, sizeof word);
}

void Packer::pack_stock(std::size_t batch, const Stock& stock, const Pass& pass, std::uint32_t flags,
                        std::vector<std::int8_t>& payload) const {
  const std::size_t end = stock.first + stock.count;
  for (std::size_t next = stock.first; next < end;) {
    const Pass step = part_of(pass, next / stock.rows);
    const std::size_t rows = std::min(end - next, stock.rows - next % stock.rows);
    pack_word(rows, 0, step.groups, flags, payload);
    pack_panel(batch, stock.row + next % stock.rows, rows, step, payload);
    next += rows;
  }
}

void Packer::pack_panel(std::size_t batch, std::size_t row, std::size_t rows, const Pass& step,
                        std::vector<std::int8_t>& payload) const {
  const std::size_t depth = step.groups * machine_.columns;
  std::int8_t* const panel = extend(payload, depth * rows);
  for_each_term(machine_, step, [&](const Term& term, std::size_t first, std::size_t count, std::size_t done) {
    copy_window(transposed_ ? term.b : term.a, batch, {row, first, rows, count}, panel + done, depth);
  });
}

void Packer::pack_tiles(std::size_t batch, const Block& block, const Pass& step,
                        std::vector<std::int8_t>& payload) const {
  const std::size_t beat = machine_.columns;
  const std::size_t depth = step.groups * beat;
  std::int8_t* const tiles = extend(payload, depth * block.tiles * beat);
  for_each_term(machine_, step, [&](const Term& term, std::size_t first, std::size_t count, std::size_t done) {
    const MatrixView weights = (transposed_ ? term.a : term.b).transposed();
    for (std::size_t tile = 0; tile < block.tiles; ++tile) {
      copy_window(weights, batch, {first, (block.tile + tile) * beat, count, beat},
                  tiles + (tile * depth + done) * beat, beat);
    }
  });
}

void Packer::pack_biases(const Block& block, std::vector<std::int8_t>& payload) const {
  for (std::size_t tile = block.tile; tile < block.tile + block.tiles; ++tile) {
    const std::size_t first = tile * machine_.columns;
    const std::size_t bytes = 4 * std::min(machine_.columns, finish_.bias.size() - first);
    std::int8_t* const words = extend(payload, 8 * machine_.columns);
    std::memcpy(words, &finish_.bias[first], bytes);
    if (!finish_.scales.empty()) std::memcpy(words + 4 * machine_.columns, &finish_.scales[first], bytes);
  }
}

void Packer::unpack(const Block& block, const std::byte* reply, std::int32_t* sums, std::size_t stride) const {
  const std::size_t lanes = machine_.columns;
  const auto unpack_as = [&]<typename Result>(Result) {
    // A few rows at a time through all tiles, so that what is read and what is written both stay in the cache.
    for (std::size_t first = 0; first < block.rows; first += kSide) {
      const std::size_t rows = std::min(kSide, block.rows - first);
      for (std::size_t tile = 0; tile < block.tiles; ++tile) {
        const auto* const from = reinterpret_cast<const Result*>(reply) + (tile * block.rows + first) * lanes;
        if (transposed_) {
          for (std::size_t lane = 0; lane < lanes; ++lane) {
            std::int32_t* const to = sums + (tile * lanes + lane) * stride + first;
            for (std::size_t row = 0; row < rows; ++row) to[row] = +from[row * lanes + lane];
          }
        } else {
          for (std::size_t row = 0; row < rows; ++row) {
            std::copy_n(from + row * lanes, lanes, sums + (first + row) * stride + tile * lanes);
          }
        }
      }
    }
  };
  finish_.scales.empty() ? unpack_as(std::int32_t{}) : unpack_as(std::int8_t{});
}

}  // namespace starling::gemm
