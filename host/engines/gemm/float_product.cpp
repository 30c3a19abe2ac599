// Floats, by the Ozaki scheme: the products of the slices are exact, and those too small to matter are left out.
// docs/gemm.md derives the bound.
#include <cmath>
#include <limits>

#include "host/engines/gemm/float_slices.hpp"
#include "host/engines/gemm/products.hpp"

namespace starling::gemm {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "totals need more bits and more range than a double has");

/// Ordinary data spans less than this, in both operands together, and gains nothing from balancing.
constexpr int kOrdinarySpan = 64;
/// Below the point, in a product of two magnitudes.
constexpr int kProbeBits = 14;

/// The diagonals to keep where |A| |B| is at least 2^least, in units of the two lines' tops; at most `limit`.
std::size_t diagonals_for(double least, std::size_t k, double tolerance, std::size_t limit) {
  const auto dropped = [k](double kept) { return std::log2(4.1 * k * (kept + 1)) - 8 * kept; };
  std::size_t kept = 1;
  while (kept < limit && dropped(kept) > least + std::log2(tolerance)) ++kept;
  return kept;
}

class FloatProduct {
 public:
  FloatProduct(const MatrixView& a, const MatrixView& b) : a_(a), b_(b), a_slices_(a), b_slices_(b) {
    if (span() <= kOrdinarySpan) return;
    std::vector<int> shifts = FloatSlices::balancing_shifts(a, b);
    FloatSlices a_balanced(a, shifts);
    for (int& shift : shifts) shift = -shift;
    FloatSlices b_balanced(b, shifts);
    if (a_balanced.widest_span() + b_balanced.widest_span() >= span()) return;
    a_slices_ = std::move(a_balanced);
    b_slices_ = std::move(b_balanced);
  }

  void run(CardProduct& card, double tolerance, GemmResult& result) {
    const std::size_t kept = count_diagonals(card, tolerance);
    std::vector<Diagonal> diagonals;
    card.host("slice", [&] {
      const std::vector<const MatrixView*> a_views = a_slices_.cut(kept);
      const std::vector<const MatrixView*> b_views = b_slices_.cut(kept);
      result.slices_a = a_views.size() - std::ranges::count(a_views, nullptr);
      result.slices_b = b_views.size() - std::ranges::count(b_views, nullptr);
      diagonals = diagonals_of(a_views, b_views, kept);
    });
    result.c.view().type == Element::float32 ? add_up<float>(card, diagonals, result.c)
                                             : add_up<double>(card, diagonals, result.c);
  }

 private:
  [[nodiscard]] int span() const { return a_slices_.widest_span() + b_slices_.widest_span(); }

  /// The spans give a safe number. Probes, which cost a pass each, lower it for as long as they are likely to pay.
  std::size_t count_diagonals(CardProduct& card, double tolerance) const {
    const std::size_t all = std::max<std::size_t>(a_slices_.exact_count() + b_slices_.exact_count(), 2) - 1;
    std::size_t kept = diagonals_for(-span(), a_.columns, tolerance, all);
    const auto kept_for = [&](double least) { return diagonals_for(least, a_.columns, tolerance, kept); };
    if (kept > kept_for(std::log2(a_.columns))) kept = kept_for(probe(card, 0));
    for (int boost = 8; kept > kept_for(-kProbeBits - 2 * boost) + 1; boost += std::max(8, boost / 2)) {
      kept = kept_for(probe(card, boost));
    }
    return kept;
  }

  /// A lower bound on log2 of every element of |A| |B| but those that are 0, from one pass over the magnitudes. With a
  /// boost it sees smaller values, and undercounts the largest.
  double probe(CardProduct& card, int boost) const {
    std::vector<Slice> magnitudes;
    card.host("slice", [&] {
      magnitudes.push_back(a_slices_.magnitudes(boost));
      magnitudes.push_back(b_slices_.magnitudes(boost));
    });
    std::int32_t least_sum = INT32_MAX;
    int unseen_span = -64;
    const auto look = [&](const Patch& patch) {
      for (std::size_t row = 0; row < patch.rows; ++row) {
        const std::size_t a_line = line_of(a_, patch.batch, patch.row + row);
        for (std::size_t i = 0; i < patch.columns && !a_slices_.is_zero(a_line); ++i) {
          const std::size_t b_line = line_of(b_, patch.batch, patch.column + i);
          if (const std::int32_t sum = patch.sums[row * patch.stride + i]; sum > 0) {
            least_sum = std::min(least_sum, sum);
          } else if (!b_slices_.is_zero(b_line)) {
            unseen_span = std::max(unseen_span, a_slices_.span(a_line) + b_slices_.span(b_line));
          }
        }
      }
    };
    card.run(std::array{Diagonal{0, {{magnitudes[0].view(), magnitudes[1].view()}}}}, {}, look, false);
    return std::min<double>(std::log2(least_sum) - kProbeBits - 2 * boost, -unseen_span);
  }

  template <typename T>
  void add_up(CardProduct& card, std::span<const Diagonal> diagonals, Matrix& c) const {
    const auto unit = [](const FloatSlices& slices, std::size_t line) {
      return std::ldexp(1.0L, slices.top(line) - FloatSlices::kLeadingBits);
    };
    BlockTotals<long double> totals;
    std::vector<long double> column_units;
    card.run(diagonals, {}, [&](const Patch& patch) {
      const long double weight = std::ldexp(1.0L, -8 * static_cast<int>(patch.place));
      totals.add(patch, [weight](std::int32_t sum) { return weight * sum; });
      if (!patch.last) return;
      column_units.resize(patch.columns);
      for (std::size_t i = 0; i < patch.columns; ++i) {
        column_units[i] = unit(b_slices_, line_of(b_, patch.batch, patch.column + i));
      }
      for (std::size_t row = 0; row < patch.rows; ++row) {
        const long double row_unit = unit(a_slices_, line_of(a_, patch.batch, patch.row + row));
        const long double* const from = totals.row(patch, row);
        T* const to = &c.elements<T>()[c.view().offset(patch.batch, patch.row + row, patch.column)];
        for (std::size_t i = 0; i < patch.columns; ++i) to[i] = static_cast<T>(from[i] * row_unit * column_units[i]);
      }
    });
    card.host("NaN and infinity", [&] {
      if (!a_slices_.is_finite()) add_non_finite(a_, b_, c.view(), c.elements<T>().data());
      if (!b_slices_.is_finite()) add_non_finite(b_, a_, c.view().transposed(), c.elements<T>().data());
    });
  }

  /// Adds each product of a NaN or an infinity in `own`, as IEEE 754 and so BLAS would.
  template <typename T>
  static void add_non_finite(const MatrixView& own, const MatrixView& other, const MatrixView& c, T* elements) {
    std::vector<double> values(own.columns);
    std::vector<double> partners(other.rows);
    for (std::size_t batch = 0; batch < c.batches; ++batch) {
      for (std::size_t row = 0; row < own.rows; ++row) {
        load(own, own.offset(batch, row, 0), own.column_stride, values.size(), values.data());
        for (std::size_t k = 0; k < values.size(); ++k) {
          if (std::isfinite(values[k])) continue;
          load(other, other.offset(batch, 0, k), other.row_stride, partners.size(), partners.data());
          for (std::size_t i = 0; i < partners.size(); ++i) {
            elements[c.offset(batch, row, i)] += static_cast<T>(values[k] * partners[i]);
          }
          if (std::isnan(values[k])) break;
        }
      }
    }
  }

  const MatrixView& a_;
  const MatrixView& b_;
  FloatSlices a_slices_;
  FloatSlices b_slices_;
};

}  // namespace

void multiply_floats(CardProduct& card, const MatrixView& a, const MatrixView& b, const GemmOptions& options,
                     GemmResult& result) {
  std::unique_ptr<FloatProduct> product;
  card.host("survey", [&] { product = std::make_unique<FloatProduct>(a, b); });
  product->run(card, tolerance_for(options, result.c.view().type), result);
}

}  // namespace starling::gemm
