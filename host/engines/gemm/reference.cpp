// The plain loops that results are checked against. They share nothing with the slices.
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "host/engines/gemm/operand.hpp"
#include "host/engines/gemm/products.hpp"

namespace starling {
namespace {

using gemm::for_column;
using gemm::Int128;

struct Index {
  std::size_t batch, row, column;
};

/// Calls `check` with the row of A and the column of B for each element of C.
template <typename T, typename Check>
void for_each_pair(const MatrixView& a, const MatrixView& b, const MatrixView& c, Check check) {
  constexpr std::size_t kCachedColumns = 64;
  const Matrix rows = gemm::dense_copy<T>(a);
  const Matrix columns = gemm::dense_copy<T>(b.transposed());
  const auto line = [](const Matrix& lines, std::size_t batch, std::size_t index) {
    return static_cast<const T*>(lines.view().data) + lines.view().offset(batch, index, 0);
  };
  for (std::size_t batch = 0; batch < c.batches; ++batch) {
    for (std::size_t first = 0; first < c.columns; first += kCachedColumns) {
      for (std::size_t row = 0; row < c.rows; ++row) {
        for (std::size_t column = first; column < std::min(first + kCachedColumns, c.columns); ++column) {
          check(Index{batch, row, column}, line(rows, batch, row), line(columns, batch, column));
        }
      }
    }
  }
}

[[noreturn]] void refuse(const Index& at, auto found, auto expected) {
  throw CheckError(fmt::format("batch {}, row {}, column {} of C is {}; the CPU reference gives {}", at.batch, at.row,
                               at.column, found, expected));
}

/// Exact, since the product of a 64-bit value and a float is compared through its fused remainder.
std::int64_t requantise(std::int64_t value, float scale) {
  const long double product = std::clamp(1.0L * value * scale, -128.0L, 127.0L);
  const long double half = std::floor(product) + 0.5L;
  const long double excess = product == half ? std::fma(1.0L * value, 1.0L * scale, -half) : 0;
  return std::llrint(excess == 0 ? product : half + std::copysign(0.5L, excess));
}

template <typename T, typename Sum>
void verify_integers(const MatrixView& a, const MatrixView& b, const MatrixView& c, const GemmOptions& options) {
  for_each_pair<T>(a, b, c, [&, depth = a.columns](const Index& at, const T* row, const T* column) {
    Sum sum = 0;
    for (std::size_t k = 0; k < depth; ++k) sum += Sum{row[k]} * column[k];
    Int128 expected = Int128{sum} + for_column(options.bias, at.column);
    if (options.relu && expected < 0) expected = 0;
    if (!options.scales.empty()) expected = requantise(expected, for_column(options.scales, at.column));
    if (const auto found = c.at<std::int64_t>(at.batch, at.row, at.column); found != expected)
      refuse(at, found, expected);
  });
}

template <typename Result>
void verify_floats(const MatrixView& a, const MatrixView& b, const MatrixView& c, const GemmOptions& options) {
  using Limits = std::numeric_limits<Result>;
  // This loop and the driver both round in long double.
  const long double share = gemm::tolerance_for(options, c.type) + (a.columns + 64) * 0x1p-64L;
  for_each_pair<double>(a, b, c, [&, depth = a.columns](const Index& at, const double* row, const double* column) {
    long double sum = 0;
    long double magnitude = 0;
    for (std::size_t k = 0; k < depth; ++k) {
      const long double product = 1.0L * row[k] * column[k];
      sum += product;
      magnitude += std::abs(product);
    }
    const auto found = c.at<Result>(at.batch, at.row, at.column);
    const long double allowed =
        share * magnitude + Limits::epsilon() / 2 * std::abs(1.0L * found) + Limits::denorm_min();
    const bool agrees = std::isfinite(found) && std::isfinite(sum)
                            ? std::abs(found - sum) <= allowed
                            : found == static_cast<Result>(sum) || (std::isnan(found) && std::isnan(sum));
    if (!agrees) refuse(at, found, static_cast<Result>(sum));
  });
}

}  // namespace

void verify_product(const MatrixView& a, const MatrixView& b, const MatrixView& c, const GemmOptions& options) {
  const auto suits = [&](const MatrixView& operand) { return operand.batches == 1 || operand.batches == c.batches; };
  if (a.columns != b.rows || c.rows != a.rows || c.columns != b.columns || !suits(a) || !suits(b)) {
    throw CheckError(fmt::format("{} is not the shape of {} times {}", c.shape(), a.shape(), b.shape()));
  }
  if (c.type == Element::float32) return verify_floats<float>(a, b, c, options);
  if (c.type == Element::float64) return verify_floats<double>(a, b, c, options);
  const long double a_most = gemm::range_of(a).magnitude();
  const long double b_most = gemm::range_of(b).magnitude();
  if (std::max(a_most, b_most) <= INT16_MAX && a_most * b_most * a.columns <= INT32_MAX) {
    return verify_integers<std::int16_t, std::int32_t>(a, b, c, options);
  }
  verify_integers<std::int64_t, Int128>(a, b, c, options);
}

}  // namespace starling
