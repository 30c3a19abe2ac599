// A floating-point operand as fixed-point lines, cut into INT8 slices. NaN and infinity count as 0 here.
#pragma once

#include <memory>
#include <vector>

#include "host/engines/gemm/operand.hpp"

namespace starling::gemm {

/// Each value, times 2^shifts[k], is 2^top(line) times the sum of slice[i] / 2^(kLeadingBits + 8 i).
class FloatSlices {
 public:
  /// Two short of a byte: one for the sign, and one for the carry from the signed digits below.
  static constexpr int kLeadingBits = 6;

  /// `shifts` has an entry for each k, or none.
  explicit FloatSlices(const MatrixView& operand, std::vector<int> shifts = {});

  /// Shifts for `a` that make its values at each k as large as those of `b`, which takes their negatives.
  [[nodiscard]] static std::vector<int> balancing_shifts(const MatrixView& a, const MatrixView& b);

  /// Every value in the line is below 2^top.
  [[nodiscard]] int top(std::size_t line) const { return is_zero(line) ? 0 : lines_[line].top; }
  /// Every value in the line but 0 is at least 2^(top - span).
  [[nodiscard]] int span(std::size_t line) const { return is_zero(line) ? 0 : top(line) - lines_[line].least_top + 1; }
  [[nodiscard]] bool is_zero(std::size_t line) const { return lines_[line].top < lines_[line].least_top; }
  [[nodiscard]] std::size_t lines() const { return lines_.size(); }
  [[nodiscard]] int widest_span() const { return widest_span_; }
  /// So many slices hold every bit.
  [[nodiscard]] std::size_t exact_count() const { return exact_count_; }
  [[nodiscard]] bool is_finite() const { return is_finite_; }

  /// |value| * 2^(7 + boost - top), rounded down, and at most 127.
  [[nodiscard]] Slice magnitudes(int boost) const;
  /// The first `count` slices, which this object keeps; null for one that is all zeros.
  [[nodiscard]] std::vector<const MatrixView*> cut(std::size_t count);

 private:
  struct Line {
    int top = INT32_MIN;
    int least_top = INT32_MAX;
    int lowest_bit = INT32_MAX;
  };

  template <typename Visit>
  void for_each_nonzero(Visit visit) const;

  MatrixView operand_;
  std::vector<int> shifts_;
  std::vector<Line> lines_;
  std::vector<std::unique_ptr<Slice>> slices_;
  int widest_span_ = 0;
  std::size_t exact_count_ = 0;
  bool is_finite_ = true;
};

}  // namespace starling::gemm
