#include "host/engines/gemm/blocking.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "host/engines/gemm/pipeline.hpp"
#include "starling/map/gemm.hpp"

namespace starling::gemm {
namespace {

/// Some sizes up to `limit` that cut `amount` evenly, from the largest down.
std::vector<std::size_t> even_sizes(std::size_t amount, std::size_t limit, std::size_t least) {
  std::vector<std::size_t> sizes;
  for (std::size_t parts = parts_of(amount, limit); sizes.empty() || sizes.back() > least; parts += 1 + parts / 8) {
    if (const std::size_t size = parts_of(amount, parts); sizes.empty() || size < sizes.back()) sizes.push_back(size);
  }
  return sizes;
}

/// Bands of `rows`, in blocks of `tiles`. If bands keep their panels, a band's first block brings them, and has a width
/// of its own: a wide one gives the array work meanwhile. The last `closing` tiles of C go one by one, so that their
/// draining keeps up.
struct Layout {
  std::size_t rows = 0;
  std::size_t tiles = 0;
  bool keeps = false;
  std::size_t first_opening = 0;
  std::size_t later_opening = 0;
  std::size_t closing = 0;
  double cost = std::numeric_limits<double>::infinity();
};

constexpr std::array kWidths = {&Layout::first_opening, &Layout::later_opening, &Layout::tiles, &Layout::closing};

/// Lays out C, or its transpose.
class Planner {
 public:
  Planner(const Machine& machine, const Work& work, bool transposed)
      : machine_(machine),
        work_(work),
        empty_(machine, work),
        steps_(machine.steps_in(work.groups)),
        all_rows_(transposed ? work.n : work.m),
        all_tiles_(parts_of(transposed ? work.m : work.n, machine.columns)) {}

  /// Layouts that cannot cost less than `rival` are passed over.
  [[nodiscard]] Layout best_layout(double rival) const {
    Layout best = most_kept_rows() > 0 && all_tiles_ > 1 ? best_kept_layout() : Layout{};
    for (const std::size_t rows : even_sizes(all_rows_, machine_.panel_rows, machine_.columns)) {
      for (const std::size_t tiles : even_sizes(all_tiles_, most_tiles(rows), 1)) {
        // Narrower blocks only load more.
        const double passes = 1.0 * work_.batches * work_.passes * all_rows_ * all_tiles_ / (rows * tiles);
        if (passes * empty_.least_cost({.rows = rows, .tiles = tiles}) > std::min(best.cost, rival)) break;
        improve(best, {.rows = rows, .tiles = tiles});
      }
    }
    return best;
  }

  [[nodiscard]] std::vector<Block> blocks_of(const Layout& layout) const {
    std::vector<Block> blocks;
    for (std::size_t row = 0, stocked = 0; row < all_rows_; row += layout.rows) {
      stocked = visit_band(layout, row, stocked, [&](Block block, std::size_t count) {
        for (; count > 0; --count, block.tile += block.tiles, block.ahead.first += block.ahead.count) {
          block.keeps = layout.keeps && block.tile + block.tiles < all_tiles_;
          blocks.push_back(block);
        }
      });
    }
    if (work_.batches * work_.passes == 1) taper(blocks);
    return blocks;
  }

 private:
  [[nodiscard]] std::size_t most_tiles(std::size_t rows) const {
    return std::min<std::size_t>(machine_.bank_depth / rows,
                                 work_.biased ? map::gemm::kMaxBiasTiles : map::gemm::kMaxTiles);
  }

  /// Each pass has other panels, so only a single one can keep them.
  [[nodiscard]] std::size_t most_kept_rows() const {
    return work_.passes == 1 ? std::min(machine_.panel_rows, machine_.panel_depth / steps_) : 0;
  }

  /// Calls `visit(block, count)` for each run of like blocks in a band, of whose panels `stocked` rows came ahead.
  /// Gives that number for the next band.
  template <typename Visit>
  std::size_t visit_band(const Layout& layout, std::size_t row, std::size_t stocked, Visit visit) const {
    const std::size_t rows = std::min(layout.rows, all_rows_ - row);
    Block block{.row = row, .rows = rows, .stocked = stocked};
    if (layout.keeps) {
      block.tiles = row == 0 ? layout.first_opening : layout.later_opening;
      visit(block, 1);
      block.tile = block.tiles;
      block.stocked = steps_ * rows;
    }
    block.tiles = layout.tiles;
    const std::size_t singles = row + rows == all_rows_ ? std::min(layout.closing, all_tiles_ - block.tile) : 0;
    const std::size_t count = (all_tiles_ - singles - block.tile) / block.tiles;
    if (layout.keeps && count > 0) {
      const std::size_t next_rows = std::min(layout.rows, all_rows_ - row - rows);
      const std::size_t wanted = std::min(steps_ * next_rows, machine_.panel_depth - block.stocked);
      block.ahead = {.row = row + rows, .rows = next_rows, .count = std::min(wanted / count, empty_.spare_rows(block))};
    }
    visit(block, count);
    const std::size_t sent_ahead = count * std::exchange(block.ahead, {}).count;
    block.tile += count * block.tiles;
    block.tiles = all_tiles_ - singles - block.tile;
    if (block.tiles > 0) visit(block, 1);
    block.tile += std::exchange(block.tiles, 1);
    visit(block, singles);
    return sent_ahead;
  }

  /// Whether the layout costs less than `best`, which it then replaces.
  bool improve(Layout& best, Layout layout) const {
    Pipeline pipeline = empty_;
    const std::size_t bands = parts_of(all_rows_, layout.rows);
    std::size_t stocked = 0;
    const auto add_band = [&](std::size_t band) {
      stocked = visit_band(layout, band * layout.rows, stocked,
                           [&](const Block& block, std::size_t count) { pipeline.add(block, count * work_.passes); });
    };
    pipeline.repeat(work_.batches, [&] {
      add_band(0);
      if (bands > 3) pipeline.repeat(bands - 3, [&] { add_band(1); });
      if (bands > 2) add_band(bands - 2);
      if (bands > 1) add_band(bands - 1);
    });
    layout.cost = pipeline.cost();
    if (layout.cost >= best.cost) return false;
    best = layout;
    return true;
  }

  /// Like improve(), once the layout's bands are even and its sizes within the card's limits.
  bool improve_kept(Layout& best, Layout layout) const {
    layout.rows = parts_of(all_rows_, parts_of(all_rows_, std::min(layout.rows, most_kept_rows())));
    for (const auto width : kWidths) layout.*width = std::min({layout.*width, most_tiles(layout.rows), all_tiles_});
    return improve(best, layout);
  }

  /// A coarse search, and then a climb, one size at a time: trying every layout would take longer than it could save.
  [[nodiscard]] Layout best_kept_layout() const {
    Layout best;
    for (std::size_t rows = std::min(all_rows_, most_kept_rows());; rows /= 2) {
      for (std::size_t tiles = 1; tiles < 2 * std::min(most_tiles(rows), all_tiles_); tiles *= 3) {
        improve_kept(best, {rows, parts_of(tiles, 2), true, tiles, tiles, tiles});
      }
      if (rows <= machine_.rows) break;
    }
    const auto climb = [&](auto move) {
      const bool up = move(best, true);
      while (move(best, up)) continue;
    };
    const auto next_to = [](std::size_t size, bool up) {
      return up ? size + 1 + size / 4 : std::max<std::size_t>(size - 1 - size / 4, 1);
    };
    for (int round = 0; round < 2; ++round) {
      for (const auto width : kWidths) {
        climb([&](Layout layout, bool up) {
          layout.*width = next_to(layout.*width, up);
          return improve_kept(best, layout);
        });
      }
      climb([&](Layout layout, bool up) {
        layout.rows = parts_of(all_rows_, next_to(parts_of(all_rows_, layout.rows), up));
        return improve_kept(best, layout);
      });
    }
    return best;
  }

  /// Nothing overlaps the last block's draining, so it may pay to end with ever smaller ones.
  void taper(std::vector<Block>& blocks) const {
    Pipeline before = empty_;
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
        for (const std::array<Block, 2>& pieces : {cut_rows(last, share), cut_tiles(last, share)}) {
          if (pieces[1].rows * pieces[1].tiles > 0 && cost_with(pieces) < cost_with(best)) best = pieces;
        }
      }
      if (best[1].rows == 0) return;
      blocks.back() = best[0];
      blocks.push_back(best[1]);
    }
  }

  /// The second piece is one part in `share`. Panels that are on the card cannot be cut.
  [[nodiscard]] static std::array<Block, 2> cut_rows(Block top, std::size_t share) {
    Block bottom = top;
    bottom.rows = top.stocked == 0 ? top.rows / share : 0;
    top.rows -= bottom.rows;
    bottom.row += top.rows;
    return {top, bottom};
  }

  [[nodiscard]] std::array<Block, 2> cut_tiles(Block left, std::size_t share) const {
    Block right = left;
    right.tiles = left.tiles / share;
    left.tiles -= right.tiles;
    right.tile += left.tiles;
    left.keeps = left.rows <= most_kept_rows();
    right.stocked = left.keeps ? steps_ * left.rows : 0;
    return {left, right};
  }

  const Machine& machine_;
  const Work& work_;
  Pipeline empty_;
  std::size_t steps_;
  std::size_t all_rows_;
  std::size_t all_tiles_;
};

}  // namespace

Blocking choose_blocking(const Machine& machine, const Work& work) {
  const Planner upright(machine, work, false);
  const Planner turned(machine, work, true);
  const Layout layout = upright.best_layout(Layout{}.cost);
  // The card's biases belong to its columns.
  const Layout other = work.biased ? Layout{} : turned.best_layout(layout.cost);
  if (other.cost < layout.cost) return {.transposed = true, .blocks = turned.blocks_of(other)};
  return {.transposed = false, .blocks = upright.blocks_of(layout)};
}

}  // namespace starling::gemm
