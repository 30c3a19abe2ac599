// Products of each kind of element, from sums of INT8 products. `b` is transposed, and `result.c` is zeros.
#pragma once

#include <vector>

#include "host/engines/gemm/card_product.hpp"

namespace starling::gemm {

void multiply_integers(CardProduct& card, const MatrixView& a, const MatrixView& b, const GemmOptions& options,
                       GemmResult& result);
void multiply_floats(CardProduct& card, const MatrixView& a, const MatrixView& b, const GemmOptions& options,
                     GemmResult& result);

/// GemmOptions::tolerance, or its default for a C of this type.
[[nodiscard]] inline double tolerance_for(const GemmOptions& options, Element c) {
  return options.tolerance.value_or(c == Element::float32 ? 0x1p-24 : 0x1p-53);
}

/// A column's value in one of GemmOptions' lists.
template <typename T>
[[nodiscard]] T for_column(const std::vector<T>& list, std::size_t column) {
  return list.empty() ? T{} : list.at(list.size() == 1 ? 0 : column);
}

}  // namespace starling::gemm
