// Integers of any width. With its least value taken off, an operand is so many bytes; each byte less 128 is a slice.
// What that took off comes back through the sums of the lines.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>

#include "host/engines/gemm/operand.hpp"
#include "host/engines/gemm/products.hpp"
#include "starling/map/gemm.hpp"

namespace starling::gemm {
namespace {

// Totals wrap on the way, and come right at the end.
__extension__ using Wrapping = unsigned __int128;

/// value = offset + the sum of slice[i] * 256^i.
class IntegerSlices {
 public:
  explicit IntegerSlices(const MatrixView& operand) : operand_(operand) {
    if (operand.type == Element::int8) {
      views.push_back(&operand);
      return;
    }
    range = range_of(operand);
    const bool is_narrow = range.least >= INT8_MIN && range.most <= INT8_MAX;
    const auto least = static_cast<std::uint64_t>(is_narrow ? INT8_MIN : range.least);
    const std::size_t count = std::max<std::size_t>(1, parts_of(std::bit_width(range.most - least), 8));
    offset = static_cast<std::int64_t>(least);
    slices_.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      Slice& slice = slices_.emplace_back(operand);
      for_each_element<std::int64_t>(operand, [digits = slice.digits(), least, i](Place place, std::int64_t value) {
        digits[place.index] = static_cast<std::int8_t>((value - least) >> 8 * i ^ 0x80);
      });
      views.push_back(&slice.view());
      offset += Wrapping{0x80} << 8 * i;
    }
  }

  /// For each line, `factor` times the sum of its values. Empty if that is 0.
  [[nodiscard]] std::vector<Wrapping> line_sums(Wrapping factor) const {
    if (factor == 0) return {};
    std::vector<Wrapping> sums(operand_.batches * operand_.rows);
    for_each_element<std::int64_t>(operand_, [&](Place place, std::int64_t value) { sums[place.line] += value; });
    for (Wrapping& sum : sums) sum *= factor;
    return sums;
  }

  Range range{INT8_MIN, INT8_MAX};
  Wrapping offset = 0;
  std::vector<const MatrixView*> views;

 private:
  const MatrixView& operand_;
  std::vector<Slice> slices_;
};

/// A float, exactly: multiplier / 2^shift.
struct Scale {
  static constexpr int kBits = std::numeric_limits<float>::digits;
  static constexpr int kMostShiftOnCard = 63;

  explicit Scale(float scale) {
    multiplier = static_cast<std::uint32_t>(std::ldexp(std::frexp(scale, &shift), kBits));
    shift = kBits - shift;
  }

  [[nodiscard]] std::int8_t apply(std::int64_t value) const {
    const int places = std::min(shift, 100) + 1;
    const Int128 doubled = Int128{value} * multiplier * 2;
    const Int128 rounded = (doubled + (Int128{1} << (places - 1)) - 1 + (doubled >> places & 1)) >> places;
    return static_cast<std::int8_t>(std::clamp<Int128>(rounded, INT8_MIN, INT8_MAX));
  }

  std::uint32_t multiplier = 0;
  int shift = 0;
};

/// The options as the card takes them; nothing if a sum with its bias may pass 32 bits, or a scale is too small.
std::optional<Finish> finish_on_card(const GemmOptions& options, std::size_t columns, long double largest_sum) {
  Finish finish{.relu = options.relu};
  for (std::size_t column = 0; column < columns && !(options.bias.empty() && options.scales.empty()); ++column) {
    const std::int64_t bias = for_column(options.bias, column);
    if (largest_sum + std::abs(1.0L * bias) > INT32_MAX) return std::nullopt;
    finish.bias.push_back(static_cast<std::int32_t>(bias));
    if (options.scales.empty()) continue;
    const Scale scale(for_column(options.scales, column));
    if (scale.shift > Scale::kMostShiftOnCard) return std::nullopt;
    finish.scales.push_back(scale.multiplier << map::gemm::kScaleMultiplier | scale.shift << map::gemm::kScaleShift);
  }
  return finish;
}

template <typename T>
void store(const Patch& patch, Matrix& c) {
  T* const corner = &c.elements<T>()[c.view().offset(patch.batch, patch.row, patch.column)];
  for (std::size_t row = 0; row < patch.rows; ++row) {
    std::copy_n(patch.sums + row * patch.stride, patch.columns, corner + row * c.view().columns);
  }
}

/// Puts patches together in 128 bits, and does what the card would have done with the options.
class WideTotals {
 public:
  WideTotals(const MatrixView& a, const MatrixView& b, const IntegerSlices& a_slices, const IntegerSlices& b_slices,
             const GemmOptions& options, Matrix& c)
      : a_(a),
        b_(b),
        options_(options),
        c_(c),
        row_terms_(a_slices.line_sums(b_slices.offset)),
        column_terms_(b_slices.line_sums(a_slices.offset)),
        counted_twice_(a_slices.offset * b_slices.offset * a.columns),
        scales_(options.scales.begin(), options.scales.end()) {}

  void add(const Patch& patch) {
    const Wrapping weight = Wrapping{1} << 8 * patch.place;
    totals_.add(patch, [weight](std::int32_t sum) { return weight * sum; });
    for (std::size_t row = 0; patch.last && row < patch.rows; ++row) store_row(patch, row);
  }

 private:
  void store_row(const Patch& patch, std::size_t row) {
    const Wrapping* const totals = totals_.row(patch, row);
    const Wrapping row_term =
        (row_terms_.empty() ? 0 : row_terms_[line_of(a_, patch.batch, patch.row + row)]) - counted_twice_;
    const std::ptrdiff_t first = c_.view().offset(patch.batch, patch.row + row, patch.column);
    auto* const wide = scales_.empty() ? &c_.elements<std::int64_t>()[first] : nullptr;
    auto* const narrow = scales_.empty() ? nullptr : &c_.elements<std::int8_t>()[first];
    for (std::size_t i = 0; i < patch.columns; ++i) {
      const std::size_t column = patch.column + i;
      const Wrapping column_term = column_terms_.empty() ? 0 : column_terms_[line_of(b_, patch.batch, column)];
      auto value = static_cast<Int128>(totals[i] + row_term + column_term + for_column(options_.bias, column));
      if (options_.relu && value < 0) value = 0;
      const auto fitted = static_cast<std::int64_t>(value);
      if (fitted != value) refuse(patch.batch, patch.row + row, column, value);
      if (wide != nullptr) wide[i] = fitted;
      if (narrow != nullptr) narrow[i] = scales_[scales_.size() == 1 ? 0 : column].apply(fitted);
    }
  }

  [[noreturn]] void refuse(std::size_t batch, std::size_t row, std::size_t column, Int128 value) const {
    throw InputError(fmt::format("C[{}{}, {}] is {}, which does not fit in 64 bits; give the operands as floats",
                                 c_.view().batches == 1 ? "" : fmt::format("{}, ", batch), row, column, value));
  }

  const MatrixView& a_;
  const MatrixView& b_;
  const GemmOptions& options_;
  Matrix& c_;
  std::vector<Wrapping> row_terms_;
  std::vector<Wrapping> column_terms_;
  Wrapping counted_twice_;
  std::vector<Scale> scales_;
  BlockTotals<Wrapping> totals_;
};

void multiply_slices(CardProduct& card, const MatrixView& a, const MatrixView& b, const IntegerSlices& a_slices,
                     const IntegerSlices& b_slices, const GemmOptions& options, Matrix& c) {
  const long double largest_sum = a_slices.range.magnitude() * b_slices.range.magnitude() * a.columns;
  if (largest_sum > 0x1.fp126L) {
    throw InputError(fmt::format("sums of {} products of up to {:.3g} and {:.3g} may pass 128 bits, let alone 64",
                                 a.columns, a_slices.range.magnitude(), b_slices.range.magnitude()));
  }
  const std::vector<Diagonal> diagonals = diagonals_of(a_slices.views, b_slices.views, SIZE_MAX);
  if (diagonals.size() == 1 && a_slices.offset == 0 && b_slices.offset == 0 && card.is_shallow()) {
    if (const std::optional<Finish> finish = finish_on_card(options, b.rows, largest_sum)) {
      return card.run(diagonals, *finish, [&](const Patch& patch) {
        options.scales.empty() ? store<std::int64_t>(patch, c) : store<std::int8_t>(patch, c);
      });
    }
  }
  std::unique_ptr<WideTotals> totals;
  card.host("sum lines", [&] { totals = std::make_unique<WideTotals>(a, b, a_slices, b_slices, options, c); });
  card.run(diagonals, {}, [&](const Patch& patch) { totals->add(patch); });
}

}  // namespace

void multiply_integers(CardProduct& card, const MatrixView& a, const MatrixView& b, const GemmOptions& options,
                       GemmResult& result) {
  std::unique_ptr<IntegerSlices> a_slices;
  std::unique_ptr<IntegerSlices> b_slices;
  card.host("slice", [&] {
    a_slices = std::make_unique<IntegerSlices>(a);
    b_slices = std::make_unique<IntegerSlices>(b);
  });
  result.slices_a = a_slices->views.size();
  result.slices_b = b_slices->views.size();
  multiply_slices(card, a, b, *a_slices, *b_slices, options, result.c);
}

}  // namespace starling::gemm
