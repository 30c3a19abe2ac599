#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <vector>

#include "starling/gemm.hpp"
#include "tests/formats/checks.hpp"
#include "tests/support/cases.hpp"

namespace starling::test {

/// The card that simulates fastest.
inline constexpr const char* kSmallCard = "gemm_xc7s50";

template <typename T>
Matrix matrix_of(std::size_t rows, std::size_t columns, const std::vector<T>& values) {
  Matrix matrix(element_of<T>(), rows, columns);
  const std::span<T> elements = matrix.elements<T>();
  for (std::size_t i = 0; i < elements.size(); ++i) elements[i] = values[i % values.size()];
  return matrix;
}

template <typename T>
std::vector<T> values_of(const GemmResult& result) {
  const std::span<const T> elements = result.c.elements<T>();
  return {elements.begin(), elements.end()};
}

/// On a fresh small card, checked against the reference.
inline GemmResult checked_product(const Matrix& a, const Matrix& b, GemmOptions options = {}) {
  Device device(kSmallCard);
  options.verify = true;
  return multiply(device, a.view(), b.view(), options);
}

}  // namespace starling::test
