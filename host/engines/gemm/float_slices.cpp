#include "host/engines/gemm/float_slices.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace starling::gemm {
namespace {

constexpr std::size_t kMaxSliceBytes = std::size_t{16} << 30;
constexpr std::uint64_t kByteSigns = 0x8080'8080'8080'8080;

/// ±magnitude * 2^exponent.
struct Parts {
  explicit Parts(double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const int biased = static_cast<int>(bits >> 52 & 0x7FF);
    const std::uint64_t one = std::uint64_t{1} << 52;
    magnitude = biased == 0x7FF ? 0 : (bits & (one - 1)) | (biased != 0 ? one : 0);
    exponent = std::max(biased, 1) - 1075;
    sign = 1 - 2 * static_cast<int>(bits >> 63);
  }

  [[nodiscard]] int top() const { return exponent + static_cast<int>(std::bit_width(magnitude)); }

  std::uint64_t magnitude;
  int exponent;
  int sign;
};

/// The slice that holds the bit worth 2^exponent.
int slice_of(int exponent, int top) { return (top - FloatSlices::kLeadingBits - exponent + 7) / 8; }

}  // namespace

template <typename Visit>
void FloatSlices::for_each_nonzero(Visit visit) const {
  for_each_element<double>(operand_, [&](Place place, double value) {
    Parts parts(value);
    if (!shifts_.empty()) parts.exponent += shifts_[place.k];
    if (parts.magnitude != 0) visit(place, parts);
  });
}

FloatSlices::FloatSlices(const MatrixView& operand, std::vector<int> shifts)
    : operand_(operand), shifts_(std::move(shifts)), lines_(operand.batches * operand.rows) {
  for_each_element<double>(operand, [&](Place, double value) { is_finite_ &= std::isfinite(value); });
  for_each_nonzero([&](Place place, const Parts& parts) {
    Line& line = lines_[place.line];
    line = {std::max(line.top, parts.top()), std::min(line.least_top, parts.top()),
            std::min(line.lowest_bit, parts.exponent + std::countr_zero(parts.magnitude))};
  });
  for (std::size_t line = 0; line < lines_.size(); ++line) {
    if (is_zero(line)) continue;
    widest_span_ = std::max(widest_span_, span(line));
    exact_count_ = std::max<std::size_t>(exact_count_, slice_of(lines_[line].lowest_bit, top(line)) + 1);
  }
}

std::vector<int> FloatSlices::balancing_shifts(const MatrixView& a, const MatrixView& b) {
  const auto tops_of = [](const MatrixView& operand) {
    std::vector<int> tops(operand.columns, INT32_MIN);
    for_each_element<double>(operand, [&](Place place, double value) {
      if (const Parts parts(value); parts.magnitude != 0) tops[place.k] = std::max(tops[place.k], parts.top());
    });
    return tops;
  };
  std::vector<int> shifts = tops_of(a);
  const std::vector<int> b_tops = tops_of(b);
  for (std::size_t k = 0; k < shifts.size(); ++k) {
    shifts[k] = shifts[k] == INT32_MIN || b_tops[k] == INT32_MIN ? 0 : (b_tops[k] - shifts[k]) / 2;
  }
  return shifts;
}

Slice FloatSlices::magnitudes(int boost) const {
  Slice slice(operand_);
  for_each_nonzero([&, digits = slice.digits()](Place place, const Parts& parts) {
    const int top = lines_[place.line].top - boost;
    digits[place.index] = static_cast<std::int8_t>(
        parts.top() > top ? INT8_MAX : parts.magnitude << 7 >> std::min(top - parts.exponent, 63));
  });
  return slice;
}

std::vector<const MatrixView*> FloatSlices::cut(std::size_t count) {
  count = std::min(count, exact_count_);
  std::vector<const MatrixView*> views(count);
  std::vector<std::int8_t*> digits(count);
  const auto allocate = [&](std::size_t index) {
    if ((slices_.size() + 1) * lines_.size() * operand_.columns > kMaxSliceBytes) {
      throw InputError(
          fmt::format("values that span {} binary orders within a row of A or a column of B need more "
                      "than the limit of {} GiB for slices",
                      widest_span_, kMaxSliceBytes >> 30));
    }
    Slice& slice = *slices_.emplace_back(std::make_unique<Slice>(operand_));
    views[index] = &slice.view();
    digits[index] = slice.digits();
  };
  // A value reaches eight slices at most. Always visiting that many spares a mispredicted branch.
  const int reach = static_cast<int>(std::min<std::size_t>(count, 8));
  for_each_nonzero([&, reach, planes = digits.data()](Place place, const Parts& parts) {
    const int top = lines_[place.line].top;
    const int lowest = slice_of(parts.exponent, top);
    const std::uint64_t aligned = parts.magnitude << (parts.exponent - (top - kLeadingBits - 8 * lowest));
    const std::uint64_t signed_digits = (parts.sign * aligned + kByteSigns) ^ kByteSigns;
    const int first = std::clamp(lowest - 7, 0, static_cast<int>(count) - reach);
    for (int index = first; index < first + reach; ++index) {
      const auto byte = static_cast<unsigned>(lowest - index);
      const auto digit = static_cast<std::int8_t>(signed_digits >> 8 * (byte % 8) & -std::uint64_t{byte < 8});
      if (planes[index] == nullptr) [[unlikely]] {
        if (digit == 0) continue;
        allocate(index);
      }
      planes[index][place.index] = digit;
    }
  });
  return views;
}

}  // namespace starling::gemm
