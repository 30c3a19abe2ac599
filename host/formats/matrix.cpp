#include "starling/matrix.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>

#include "host/formats/quote.hpp"

namespace starling {
namespace {

constexpr std::array<std::string_view, std::tuple_size_v<ElementTypes>> kNames = {
    "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float32", "float64"};

/// Taking pages one by one would cost more than all else that is done with a large result. It is only a hint.
void ask_for_huge_pages(std::span<std::byte> bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  void* first = bytes.data();
  std::size_t room = bytes.size();
  if (std::align(kHugePage, kHugePage, first, room) != nullptr) ::madvise(first, room, MADV_HUGEPAGE);
}

}  // namespace

std::size_t size_of(Element type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

std::string_view to_string(Element type) { return kNames.at(static_cast<std::size_t>(type)); }

Element parse_element(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) {
    throw InputError(fmt::format("{} is not one of the types {}", formats::quote(name), fmt::join(kNames, ", ")));
  }
  return static_cast<Element>(found - kNames.begin());
}

std::string MatrixView::shape() const {
  return batches == 1 ? fmt::format("{}x{}", rows, columns) : fmt::format("{} x {}x{}", batches, rows, columns);
}

std::string find_size_fault(std::size_t rows, std::size_t columns, std::size_t batches) {
  // An empty matrix has limits too, since its other sides still size loops and tables.
  const auto side = [](std::size_t length) { return static_cast<double>(std::max<std::size_t>(length, 1)); };
  if (side(rows) * side(columns) * side(batches) <= kMaxMatrixElements) return {};
  return fmt::format("a matrix of {} is past the limit of {} elements",
                     MatrixView{.rows = rows, .columns = columns, .batches = batches}.shape(), kMaxMatrixElements);
}

Matrix::Matrix(Element type, std::size_t rows, std::size_t columns, std::size_t batches, Order order)
    : view_{.type = type, .rows = rows, .columns = columns, .batches = batches} {
  if (const std::string fault = find_size_fault(rows, columns, batches); !fault.empty()) throw InputError(fault);
  // Unlike a vector's, these zeros cost nothing until they are touched.
  data_.reset(std::calloc(size() + 1, size_of(type)));
  if (!data_) throw InputError(fmt::format("there is no memory for a matrix of {} {}", view_.shape(), to_string(type)));
  ask_for_huge_pages(bytes());
  const bool by_rows = order == Order::row_major;
  view_.data = data_.get();
  view_.batch_stride = static_cast<std::ptrdiff_t>(by_rows ? rows * columns : 1);
  view_.row_stride = static_cast<std::ptrdiff_t>(by_rows ? columns : batches);
  view_.column_stride = static_cast<std::ptrdiff_t>(by_rows ? 1 : batches * rows);
}

void Matrix::require(Element type) const {
  if (type == view_.type) return;
  throw InputError(fmt::format("the matrix holds {}, not {}", to_string(view_.type), to_string(type)));
}

}  // namespace starling
