#include <cmath>
#include <limits>

#include "host/engines/gemm/cpu_gemm.hpp"
#include "host/formats/matrix_file.hpp"
#include "tests/engines/gemm/helpers.hpp"

namespace starling::test {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Magnitudes spread evenly over `orders` powers of two, with one value in `sparsity` not zero.
Matrix spread_matrix(std::size_t rows, std::size_t columns, int orders, std::uint64_t seed, int sparsity = 1) {
  Matrix matrix = random_matrix(Element::float64, rows, columns, 1, seed);
  std::mt19937_64 random(seed + 1000);
  for (double& value : matrix.elements<double>()) {
    value = random() % sparsity == 0 ? std::ldexp(value, static_cast<int>(random() % (orders + 1)) - orders / 2) : 0;
  }
  return matrix;
}

/// The largest error as a share of |A| |B|.
double worst_error(const MatrixView& a, const MatrixView& b, const MatrixView& c) {
  long double worst = 0;
  for (std::size_t i = 0; i < c.rows * c.columns; ++i) {
    long double sum = 0;
    long double magnitude = 0;
    for (std::size_t k = 0; k < a.columns; ++k) {
      const long double product = a.at<long double>(0, i / c.columns, k) * b.at<long double>(0, k, i % c.columns);
      sum += product;
      magnitude += std::abs(product);
    }
    worst = std::max(worst, std::abs(c.at<long double>(0, i / c.columns, i % c.columns) - sum) / magnitude);
  }
  return static_cast<double>(worst);
}

TEST(GemmFloats, IsAtLeastAsAccurateAsOpenBlas) {
  const auto compare = [](const Matrix& a, const Matrix& b) {
    Matrix native;
    if (!gemm::time_cpu_gemm(a.view(), b.view(), a.view().type, &native)) GTEST_SKIP() << "built without OpenBLAS";
    const double ours = worst_error(a.view(), b.view(), checked_product(a, b).c.view());
    const double theirs = worst_error(a.view(), b.view(), native.view());
    EXPECT_LE(ours, theirs);
    EXPECT_LT(theirs, 1e-5);
  };
  compare(random_matrix(Element::float32, 16, 200, 1, 1), random_matrix(Element::float32, 200, 16, 1, 2));
  for (const int orders : {0, 40, 300}) compare(spread_matrix(16, 100, orders, 1), spread_matrix(100, 16, orders, 2));
}

TEST(GemmFloats, KeepsItsBoundOnAnySpreadAndSparsity) {
  EXPECT_TRUE(rc::check([] {
    const std::size_t k = pick(1, 20);
    const Matrix a = spread_matrix(pick(1, 6), k, pick(0, 200), pick(0, 1000), pick(1, 5));
    const Matrix b = spread_matrix(k, pick(1, 6), pick(0, 200), pick(0, 1000), pick(1, 5));
    checked_product(a, b, {.tolerance = *rc::gen::element<std::optional<double>>(std::nullopt, 0, 1e-3, 1e-9)});
  }));
}

TEST(GemmFloats, KeepsASmallProductBesideHugeValues) {
  const GemmResult result = checked_product(matrix_of<double>(2, 3, {1e300, 3e-300, 0, 0, 1, 1}),
                                            matrix_of<double>(3, 2, {0, 1, 0.5, 0, 1e200, 0}));
  EXPECT_THAT(values_of<double>(result), testing::ElementsAre(1.5e-300, 1e300, 1e200, 0));
}

TEST(GemmFloats, PaysNothingForScalesThatCancelAlongK) {
  Matrix a = spread_matrix(8, 64, 0, 1);
  Matrix b = spread_matrix(64, 8, 0, 2);
  const std::size_t plain = checked_product(a, b).passes;
  for (std::size_t i = 0; i < a.size(); ++i) {
    a.elements<double>()[i] *= std::ldexp(1, 10 * static_cast<int>(i % 64));
    b.elements<double>()[i] /= std::ldexp(1, 10 * static_cast<int>(i / 8));
  }
  EXPECT_LE(checked_product(a, b).passes, plain + 9);
}

TEST(GemmFloats, LooksPastTheSpreadWhereLargeProductsHideIt) {
  const Matrix a = spread_matrix(8, 512, 300, 1);
  const Matrix b = spread_matrix(512, 8, 300, 2);
  EXPECT_LT(8 * checked_product(a, b).passes, checked_product(a, b, {.tolerance = 0}).passes);
}

TEST(GemmFloats, TradesPassesForTolerance) {
  const Matrix a = spread_matrix(16, 64, 0, 1);
  const Matrix b = spread_matrix(64, 16, 0, 2);
  EXPECT_EQ(checked_product(a, b).passes, 37);
  const GemmResult rough = checked_product(a, b, {.tolerance = 1e-4});
  EXPECT_EQ(rough.passes, 7);
  EXPECT_THROW(verify_product(a.view(), b.view(), rough.c.view()), CheckError);
  EXPECT_EQ(checked_product(matrix_of<double>(2, 2, {1, 2, 3}), matrix_of<double>(2, 2, {0.5, 4})).passes, 1);
  EXPECT_THAT([&] { checked_product(a, b, {.tolerance = -1}); }, refuses_with("the tolerance -1"));
}

TEST(GemmFloats, TreatsNanAndInfinityAsBlasDoes) {
  const Matrix a = matrix_of<double>(3, 2, {kInfinity, 1, std::nan(""), 0, 2, 3});
  const Matrix b = matrix_of<double>(2, 4, {1, -1, 0, 1, 1, 1, 1, -kInfinity});
  using testing::IsNan;
  EXPECT_THAT(values_of<double>(checked_product(a, b)),
              testing::ElementsAre(kInfinity, -kInfinity, IsNan(), IsNan(), IsNan(), IsNan(), IsNan(), IsNan(), 5, 1, 3,
                                   -kInfinity));
}

TEST(GemmFloats, ReachesBothEndsOfTheRange) {
  const Matrix ends = matrix_of<double>(3, 1, {0x3p-1074, std::numeric_limits<double>::max(), -0.0});
  EXPECT_THAT(values_of<double>(checked_product(ends, matrix_of<double>(1, 2, {1, -2}))),
              testing::ElementsAre(0x3p-1074, -0x6p-1074, std::numeric_limits<double>::max(), -kInfinity, 0, 0));
}

TEST(GemmFloats, MixesWithIntegersAsDoubles) {
  const GemmResult result =
      checked_product(matrix_of<std::int32_t>(1, 2, {1 << 30, 1}), matrix_of<float>(2, 1, {1, 0.25F}));
  EXPECT_THAT(values_of<double>(result), testing::ElementsAre(0x1p30 + 0.25));
}

TEST(GemmFloats, PassesMachSuitesCheck) {
  const std::filesystem::path folder = STARLING_SOURCE_DIR "/../shared/data/machsuite";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "no " << folder;
  const auto operands = formats::read_matrices(folder / "gemm_input.data");
  const auto expected = formats::read_matrices(folder / "gemm_check.data");
  const std::span<const double> check = expected.at(0).matrix.elements<double>();
  ASSERT_EQ(check.size(), 64 * 64);
  EXPECT_THAT(values_of<double>(checked_product(operands.at(0).matrix, operands.at(1).matrix)),
              testing::Pointwise(testing::DoubleNear(1e-12), std::vector(check.begin(), check.end())));
}

}  // namespace
}  // namespace starling::test
