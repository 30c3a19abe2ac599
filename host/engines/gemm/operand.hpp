// Walking an operand of any type and layout. In this folder, both operands are lines of K values: A is itself, and B
// is transposed.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>

#include "starling/matrix.hpp"

namespace starling::gemm {

__extension__ using Int128 = __int128;

/// `count` elements from `offset`, `stride` apart. A uint64 past int64 is an InputError.
void load(const MatrixView& matrix, std::ptrdiff_t offset, std::ptrdiff_t stride, std::size_t count, std::int64_t* to);
void load(const MatrixView& matrix, std::ptrdiff_t offset, std::ptrdiff_t stride, std::size_t count, double* to);

[[nodiscard]] inline bool runs_along_rows(const MatrixView& matrix) {
  return matrix.rows == 1 || (matrix.columns != 1 && std::abs(matrix.column_stride) <= std::abs(matrix.row_stride));
}

/// Where an element is. `line` counts through all batches, and `index` through all elements as they are visited.
struct Place {
  std::size_t line;
  std::size_t k;
  std::size_t index;
};

/// Calls `visit(place, value)` for each element, in the order that is kindest to the cache.
template <typename T, typename Visit>
void for_each_element(const MatrixView& operand, Visit visit) {
  const bool along_rows = runs_along_rows(operand);
  const MatrixView stored = along_rows ? operand : operand.transposed();
  std::array<T, 256> values;
  std::size_t index = 0;
  for (std::size_t batch = 0; batch < stored.batches; ++batch) {
    const std::size_t line = batch * operand.rows;
    for (std::size_t outer = 0; outer < stored.rows; ++outer) {
      for (std::size_t inner = 0; inner < stored.columns; inner += values.size()) {
        const std::size_t count = std::min(values.size(), stored.columns - inner);
        load(stored, stored.offset(batch, outer, inner), stored.column_stride, count, values.data());
        if (along_rows) {
          for (std::size_t i = 0; i < count; ++i) visit(Place{line + outer, inner + i, index + i}, values[i]);
        } else {
          for (std::size_t i = 0; i < count; ++i) visit(Place{line + inner + i, outer, index + i}, values[i]);
        }
        index += count;
      }
    }
  }
}

/// Place::line for a batch of the product.
[[nodiscard]] inline std::size_t line_of(const MatrixView& operand, std::size_t batch, std::size_t row) {
  return (operand.batches == 1 ? 0 : batch) * operand.rows + row;
}

/// A digit for each element of an operand, at its Place::index.
class Slice {
 public:
  explicit Slice(const MatrixView& operand);

  [[nodiscard]] std::int8_t* digits() { return digits_; }
  /// In the operand's shape.
  [[nodiscard]] const MatrixView& view() const { return view_; }

 private:
  Matrix storage_;
  std::int8_t* digits_;
  MatrixView view_;
};

/// A row-major copy, in which each value is cast to T.
template <typename T>
[[nodiscard]] Matrix dense_copy(const MatrixView& matrix) {
  Matrix copy(element_of<T>(), matrix.rows, matrix.columns, matrix.batches);
  T* const to = copy.elements<T>().data();
  for_each_element<std::conditional_t<std::is_integral_v<T>, std::int64_t, double>>(
      matrix, [&](Place place, auto value) { to[place.line * matrix.columns + place.k] = static_cast<T>(value); });
  return copy;
}

struct Range {
  std::int64_t least = 0;
  std::int64_t most = 0;

  [[nodiscard]] long double magnitude() const { return std::max(-1.0L * least, 1.0L * most); }
};

[[nodiscard]] Range range_of(const MatrixView& integers);

}  // namespace starling::gemm
