// A quick model of the card's clocks, by which blocks are chosen and jobs are cut.
#pragma once

#include <algorithm>

#include "host/engines/gemm/block.hpp"

namespace starling::gemm {

/// Follows passes over blocks through the link, the array, the banks and the link again. Copy it to try something.
class Pipeline {
 public:
  Pipeline(const Machine& machine, const Work& work);

  void add(const Block& block, std::size_t count = 1);
  /// The last block is held, and the link pauses until those before it have drained.
  void end_job();

  /// Has `adds` run a few times, and takes each further round to last as long as the last of those.
  template <typename Adds>
  void repeat(std::size_t count, Adds adds) {
    for (std::size_t round = 0; round < std::min<std::size_t>(count, 2); ++round) {
      const Pipeline before = *this;
      adds();
      if (round == 1) extend(before, count - 2);
    }
  }

  /// Rows of panels that the link could bring in its idle time during a pass over the block.
  [[nodiscard]] std::size_t spare_rows(const Block& block) const;
  /// What a pass over the block costs if all else overlaps.
  [[nodiscard]] double least_cost(const Block& block) const;
  [[nodiscard]] double clocks() const { return drained_; }
  [[nodiscard]] double cost() const { return drained_ + penalty_; }

 private:
  struct Needs {
    double load;
    double first_load;  ///< Before the array can start.
    double head_start;  ///< What the card has room for before that.
    double compute;
    double last_tile;
    double read;  ///< Out of the bank.
    double drain;
    double penalty;
  };

  [[nodiscard]] Needs needs_of(const Block& block) const;
  void follow(const Needs& needs);
  void skip(const Needs& needs, double count);
  void extend(const Pipeline& before, double rounds);

  const Machine* machine_;
  std::size_t steps_;
  double beat_;
  double panel_row_;  ///< On the link, like the next two.
  double tile_step_;
  double row_out_;
  double bias_clocks_;
  double latency_;

  // When the last block was through each stage; and the one before it.
  double loaded_ = 0;
  double computed_ = 0;
  double read_ = 0;
  double drained_ = 0;
  double earlier_read_ = 0;
  double earlier_drained_ = 0;
  double penalty_ = 0;
};

}  // namespace starling::gemm
