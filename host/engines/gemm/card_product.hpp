// Sums of INT8 products, on the card: the one place that talks to the engine.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "host/engines/gemm/packing.hpp"
#include "starling/gemm.hpp"

namespace starling::gemm {

struct Shape {
  std::size_t batches = 1;
  std::size_t m = 0;
  std::size_t n = 0;
  std::size_t k = 0;
};

/// Terms of the same weight, which the card adds together.
struct Diagonal {
  std::size_t place = 0;  ///< For the caller.
  std::vector<Term> terms;
};

/// One pass over one block of C. All passes over a block come one after another.
struct Patch {
  std::size_t batch, row, column, rows, columns;
  std::size_t place;  ///< Of its diagonal, which may need several passes to stay within 32 bits.
  bool first, last;
  const std::int32_t* sums;
  std::size_t stride;
};

/// The terms of `a[i]` and `b[j]` with i + j below `limit`, by i + j. A null slice is all zeros.
[[nodiscard]] std::vector<Diagonal> diagonals_of(std::span<const MatrixView* const> a,
                                                 std::span<const MatrixView* const> b, std::size_t limit);

/// Adds up a block's patches in a wider type.
template <typename Total>
class BlockTotals {
 public:
  template <typename Weigh>
  void add(const Patch& patch, Weigh weigh) {
    if (patch.first) totals_.assign(patch.rows * patch.columns, Total{});
    for (std::size_t row = 0; row < patch.rows; ++row) {
      Total* const to = &totals_[row * patch.columns];
      for (std::size_t i = 0; i < patch.columns; ++i) to[i] += weigh(patch.sums[row * patch.stride + i]);
    }
  }
  [[nodiscard]] const Total* row(const Patch& patch, std::size_t row) const { return &totals_[row * patch.columns]; }

 private:
  std::vector<Total> totals_;
};

class CardProduct {
 public:
  using Sink = std::function<void(const Patch&)>;

  CardProduct(Device& device, const Shape& shape, const GemmOptions& options);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// Runs work of the host's, on the timeline.
  void host(std::string_view label, const std::function<void()>& work) { timeline_.host(label, work); }
  /// Whether a single term needs just one pass.
  [[nodiscard]] bool is_shallow() const { return groups_in_term(machine_, shape_.k) <= most_groups(); }

  /// `sink` runs on the timeline. A run that only prepares for another shows no progress.
  void run(std::span<const Diagonal> diagonals, const Finish& finish, const Sink& sink, bool shows_progress = true);

  /// Fills in all that the runs tell.
  void report(GemmResult& result) &&;

 private:
  [[nodiscard]] std::size_t most_groups() const;
  void count(std::span<const Diagonal> diagonals, const Finish& finish);

  Device& device_;
  Shape shape_;
  const GemmOptions& options_;
  Machine machine_;
  Timeline timeline_;
  std::size_t block_rows_ = 0;
  std::size_t block_columns_ = 0;
  std::size_t terms_ = 0;
  double array_clocks_ = 0;
  double least_bytes_in_ = 0;
  double least_bytes_out_ = 0;
};

}  // namespace starling::gemm
