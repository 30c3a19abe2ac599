#include "host/engines/gemm/operand.hpp"

#include <fmt/format.h>

#include <limits>

namespace starling::gemm {
namespace {

template <typename T>
void load_as(const MatrixView& matrix, std::ptrdiff_t offset, std::ptrdiff_t stride, std::size_t count, T* to) {
  with_type(matrix.type, [&]<typename Stored>(Stored) {
    const Stored* from = static_cast<const Stored*>(matrix.data) + offset;
    for (std::size_t i = 0; i < count; ++i) to[i] = static_cast<T>(+from[static_cast<std::ptrdiff_t>(i) * stride]);
  });
}

}  // namespace

void load(const MatrixView& matrix, std::ptrdiff_t offset, std::ptrdiff_t stride, std::size_t count, std::int64_t* to) {
  load_as(matrix, offset, stride, count, to);
  if (matrix.type != Element::uint64) return;
  if (const std::int64_t least = *std::min_element(to, to + count); least < 0) {
    throw InputError(fmt::format("the operand {} does not fit in int64", static_cast<std::uint64_t>(least)));
  }
}

void load(const MatrixView& matrix, std::ptrdiff_t offset, std::ptrdiff_t stride, std::size_t count, double* to) {
  load_as(matrix, offset, stride, count, to);
}

Slice::Slice(const MatrixView& operand)
    : storage_(Element::int8, runs_along_rows(operand) ? operand.rows : operand.columns,
               runs_along_rows(operand) ? operand.columns : operand.rows, operand.batches),
      digits_(storage_.elements<std::int8_t>().data()),
      view_(runs_along_rows(operand) ? storage_.view() : storage_.view().transposed()) {}

Range range_of(const MatrixView& integers) {
  Range range{std::numeric_limits<std::int64_t>::max(), std::numeric_limits<std::int64_t>::min()};
  for_each_element<std::int64_t>(integers, [&](Place, std::int64_t value) {
    range = {std::min(range.least, value), std::max(range.most, value)};
  });
  return range.least <= range.most ? range : Range{};
}

}  // namespace starling::gemm
