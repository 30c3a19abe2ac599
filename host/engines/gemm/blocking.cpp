#include "host/engines/gemm/blocking.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "starling/map/gemm.hpp"

namespace starling::gemm {
namespace {

constexpr double kBiasClocks = 21;
constexpr double kHandOverClocks = 30;
// Each byte also costs the host something to pack; this leans towards fewer.
constexpr double kTrafficPenalty = 0.1;

/// Clocks so far. A block loads and computes at once, as soon as a bank is free, and then drains.
class Pipeline {
 public:
  Pipeline(const Machine& machine, const Work& work) : machine_(&machine), work_(&work) {}

  void add(const Block& block, std::size_t count = 1) {
    if (count == 0 || block.rows == 0 || block.tiles == 0) return;
    const Machine& machine = *machine_;
    const double beat = machine.columns / machine.bytes_in;
    const double load = beat * work_->groups * (block.rows + block.tiles * machine.columns);
    const double busy = std::max<double>(load, array_clocks(machine, block, work_->groups));
    const double row_out = std::max(1.0, machine.columns * work_->result_bytes / machine.bytes_out);
    const double drain = block.tiles * (block.rows * row_out + (work_->biased ? kBiasClocks : 0));
    const double latency = 2 * machine.rows + kHandOverClocks;
    if (drained_ == 0) computed_ = beat * block.rows * std::min(work_->groups, machine.groups_in_step());

    // After a few equal blocks, each takes as long as the last.
    const std::size_t followed = std::min<std::size_t>(count, 4);
    for (std::size_t i = 0; i < followed; ++i) {
      computed_ = std::max(computed_, bank_free_) + busy;
      bank_free_ = std::exchange(drained_, std::max(drained_, computed_ + latency) + drain);
    }
    const double rest = (count - followed) * std::max({busy, drain, (busy + latency + drain) / 2});
    for (double* clock : {&computed_, &bank_free_, &drained_}) *clock += rest;
    loading_ += load * count;
  }

  [[nodiscard]] double cost() const { return drained_ + kTrafficPenalty * loading_; }

 private:
  const Machine* machine_;
  const Work* work_;
  double computed_ = 0;
  double bank_free_ = 0;
  double drained_ = 0;
  double loading_ = 0;
};

/// Some sizes up to `limit` that cut `amount` evenly, from the largest down.
std::vector<std::size_t> even_sizes(std::size_t amount, std::size_t limit, std::size_t least) {
  std::vector<std::size_t> sizes;
  for (std::size_t parts = parts_of(amount, limit); sizes.empty() || sizes.back() > least; parts += 1 + parts / 8) {
    if (const std::size_t size = parts_of(amount, parts); sizes.empty() || size < sizes.back()) sizes.push_back(size);
  }
  return sizes;
}

/// Nothing overlaps the last block's draining, so it may pay to end with ever smaller ones.
void taper(std::vector<Block>& blocks, Pipeline before) {
  for (std::size_t i = 0; i + 1 < blocks.size(); ++i) before.add(blocks[i]);
  const auto cost_with = [&](const std::array<Block, 2>& pieces) {
    Pipeline pipeline = before;
    for (const Block& piece : pieces) pipeline.add(piece);
    return pipeline.cost();
  };
  for (;; before.add(blocks[blocks.size() - 2])) {
    const Block last = blocks.back();
    std::array<Block, 2> best{last, Block{}};
    for (const std::size_t share : {2, 3, 4, 6}) {
      const std::size_t rows = last.rows / share;
      const std::size_t tiles = last.tiles / share;
      const Block top{last.row, last.tile, last.rows - rows, last.tiles};
      const Block left{last.row, last.tile, last.rows, last.tiles - tiles};
      const Block bottom{last.row + top.rows, last.tile, rows, last.tiles};
      const Block right{last.row, last.tile + left.tiles, last.rows, tiles};
      for (const std::array<Block, 2>& pieces : {std::array{top, bottom}, std::array{left, right}}) {
        if (cost_with(pieces) < cost_with(best)) best = pieces;
      }
    }
    if (best[1].rows == 0 || best[1].tiles == 0) return;
    blocks.back() = best[0];
    blocks.push_back(best[1]);
  }
}

}  // namespace

std::size_t array_clocks(const Machine& machine, const Block& block, std::size_t groups) {
  return parts_of(groups, machine.groups_in_step()) * block.tiles * std::max(block.rows, machine.rows);
}

Blocking choose_blocking(const Machine& machine, const Work& work) {
  const auto sides = [&](bool transposed) {
    return std::pair(transposed ? work.n : work.m, parts_of(transposed ? work.m : work.n, machine.columns));
  };
  const std::size_t most_tiles = work.biased ? map::gemm::kMaxBiasTiles : map::gemm::kMaxTiles;
  Blocking blocking;
  Block best;
  double least_cost = std::numeric_limits<double>::infinity();
  for (const bool transposed : {false, true}) {
    if (transposed && work.biased) break;  // The card's biases belong to its columns.
    const auto [all_rows, all_tiles] = sides(transposed);
    for (const std::size_t rows : even_sizes(all_rows, machine.panel_rows, machine.columns)) {
      for (const std::size_t tiles : even_sizes(all_tiles, std::min(machine.bank_depth / rows, most_tiles), 1)) {
        const std::size_t down = all_rows / rows;
        const std::size_t across = all_tiles / tiles;
        Pipeline pipeline(machine, work);
        pipeline.add({.rows = rows, .tiles = tiles}, work.repeats * down * across);
        pipeline.add({.rows = rows, .tiles = all_tiles % tiles}, work.repeats * down);
        pipeline.add({.rows = all_rows % rows, .tiles = tiles}, work.repeats * across);
        pipeline.add({.rows = all_rows % rows, .tiles = all_tiles % tiles}, work.repeats);
        if (pipeline.cost() >= least_cost) continue;
        least_cost = pipeline.cost();
        best = {.rows = rows, .tiles = tiles};
        blocking.transposed = transposed;
      }
    }
  }

  const auto [all_rows, all_tiles] = sides(blocking.transposed);
  for (std::size_t row = 0; row < all_rows; row += best.rows) {
    for (std::size_t tile = 0; tile < all_tiles; tile += best.tiles) {
      blocking.blocks.push_back(
          {row, tile, std::min(best.rows, all_rows - row), std::min(best.tiles, all_tiles - tile)});
    }
  }
  if (work.repeats == 1) taper(blocking.blocks, Pipeline(machine, work));
  return blocking;
}

}  // namespace starling::gemm
