// Dense matrices, alone or in batches, of any of NumPy's real types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "starling/error.hpp"

namespace starling {

/// Of one matrix, with all its batches.
inline constexpr std::size_t kMaxMatrixElements = std::size_t{1} << 30;

enum class Element { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };
/// In the order of Element.
using ElementTypes = std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
                                std::int64_t, std::uint64_t, float, double>;

template <typename T, std::size_t kIndex = 0>
constexpr Element element_of() {
  if constexpr (std::is_same_v<T, std::tuple_element_t<kIndex, ElementTypes>>) {
    return static_cast<Element>(kIndex);
  } else {
    return element_of<T, kIndex + 1>();
  }
}

/// Calls `action` with a zero of the C++ type.
template <std::size_t kIndex = 0, typename Action>
auto with_type(Element type, Action&& action) {
  if constexpr (kIndex + 1 < std::tuple_size_v<ElementTypes>) {
    if (static_cast<std::size_t>(type) != kIndex) return with_type<kIndex + 1>(type, action);
  }
  return action(std::tuple_element_t<kIndex, ElementTypes>{});
}

[[nodiscard]] constexpr bool is_float(Element type) { return type == Element::float32 || type == Element::float64; }
[[nodiscard]] std::size_t size_of(Element type);
[[nodiscard]] std::string_view to_string(Element type);
/// The inverse of to_string. Throws InputError.
[[nodiscard]] Element parse_element(std::string_view name);

/// Someone else's elements. Strides count elements, and may be zero or negative.
struct MatrixView {
  Element type = Element::int8;
  const void* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t column_stride = 1;
  std::size_t batches = 1;
  std::ptrdiff_t batch_stride = 0;

  [[nodiscard]] MatrixView transposed() const {
    return {type, data, columns, rows, column_stride, row_stride, batches, batch_stride};
  }
  /// In a product, a single matrix stands for every batch.
  [[nodiscard]] std::ptrdiff_t offset(std::size_t batch, std::size_t row, std::size_t column) const {
    return static_cast<std::ptrdiff_t>(batches == 1 ? 0 : batch) * batch_stride +
           static_cast<std::ptrdiff_t>(row) * row_stride + static_cast<std::ptrdiff_t>(column) * column_stride;
  }
  /// One element, converted. Too slow for inner loops.
  template <typename T>
  [[nodiscard]] T at(std::size_t batch, std::size_t row, std::size_t column) const {
    return with_type(type, [&]<typename Stored>(Stored) {
      return static_cast<T>(+static_cast<const Stored*>(data)[offset(batch, row, column)]);
    });
  }
  /// "3x4", or "2 x 3x4" for batches.
  [[nodiscard]] std::string shape() const;
};

/// A row-major matrix whose rows start `row_stride` elements apart; 0 means that they have no gaps.
template <typename T>
[[nodiscard]] MatrixView view_of(const T* data, std::size_t rows, std::size_t columns, std::size_t row_stride = 0) {
  return {element_of<T>(), data, rows, columns, static_cast<std::ptrdiff_t>(row_stride != 0 ? row_stride : columns)};
}

/// Why no matrix can have this shape; empty if one can.
[[nodiscard]] std::string find_size_fault(std::size_t rows, std::size_t columns, std::size_t batches);

/// Owns its elements, which start as zeros.
class Matrix {
 public:
  enum class Order { row_major, column_major };  ///< NumPy's C and Fortran: in the latter, the batch varies fastest.

  Matrix() = default;
  /// Throws InputError past kMaxMatrixElements.
  Matrix(Element type, std::size_t rows, std::size_t columns, std::size_t batches = 1, Order order = Order::row_major);

  [[nodiscard]] const MatrixView& view() const { return view_; }
  [[nodiscard]] std::size_t size() const { return view_.batches * view_.rows * view_.columns; }
  [[nodiscard]] std::span<std::byte> bytes() {
    return {static_cast<std::byte*>(data_.get()), size() * size_of(view_.type)};
  }

  /// In the order in which they are stored. Throws InputError if they have another type.
  template <typename T>
  [[nodiscard]] std::span<T> elements() {
    require(element_of<T>());
    return {static_cast<T*>(data_.get()), size()};
  }
  template <typename T>
  [[nodiscard]] std::span<const T> elements() const {
    require(element_of<T>());
    return {static_cast<const T*>(data_.get()), size()};
  }

 private:
  struct Free {
    void operator()(void* data) const { std::free(data); }
  };

  void require(Element type) const;

  std::unique_ptr<void, Free> data_;
  MatrixView view_;
};

}  // namespace starling
