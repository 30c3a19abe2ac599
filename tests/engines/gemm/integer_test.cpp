#include "tests/engines/gemm/helpers.hpp"

namespace starling::test {
namespace {

using testing::ElementsAre;

TEST(GemmIntegers, GivesAKnownProduct) {
  const Matrix a = matrix_of<std::int8_t>(2, 3, {1, 2, 3, 4, 5, 6});
  const Matrix b = matrix_of<std::int8_t>(3, 2, {7, 8, 9, 10, 11, -12});
  EXPECT_THAT(values_of<std::int64_t>(checked_product(a, b)), ElementsAre(58, -8, 139, 10));
  EXPECT_THAT(values_of<std::int64_t>(checked_product(a, b, {.bias = {1, -2}, .relu = true})),
              ElementsAre(59, 0, 140, 8));
}

TEST(GemmIntegers, TakesEveryShapeFromZeroUp) {
  Device device(kSmallCard);
  for (const std::size_t m : {0, 1, 2, 5, 57}) {
    for (const std::size_t n : {0, 1, 3, 4, 9}) {
      for (const std::size_t k : {0, 1, 4, 5, 56, 57}) {
        for (const Element type : {Element::int8, Element::uint16, Element::float32}) {
          const Matrix a = random_matrix(type, m, k, 1, m + k);
          const Matrix b = random_matrix(type, k, n, 1, n + k + 100);
          const GemmOptions options{.bias = std::vector<std::int64_t>(is_float(type) ? 0 : n % 2, 5), .verify = true};
          ASSERT_EQ(multiply(device, a.view(), b.view(), options).c.size(), m * n);
        }
      }
    }
  }
}

TEST(GemmIntegers, FollowsAnyStrides) {
  const Matrix store = random_matrix(Element::int8, 64, 64, 4, 1);
  const std::int8_t* const middle = &store.elements<std::int8_t>()[store.size() / 2];
  Device device(kSmallCard);
  EXPECT_TRUE(rc::check([&] {
    const auto stride = [] { return *rc::gen::element<std::ptrdiff_t>(1, 1, 0, -1, 2, 64, -64); };
    const std::size_t k = pick(1, 30);
    const MatrixView a{Element::int8, middle, pick(1, 30), k, stride(), stride(), pick(1, 2), stride()};
    const MatrixView b{
        *rc::gen::element(Element::int8, Element::uint8), middle, k, pick(1, 30), stride(), stride(), 2, 7};
    (void)multiply(device, a, b, {.verify = true});
  }));
}

TEST(GemmIntegers, TakesASliceForEachByteOfRange) {
  for (const auto& [type, slices] :
       {std::pair(Element::uint8, 1), {Element::int16, 2}, {Element::uint16, 2}, {Element::int32, 4}}) {
    const GemmResult result =
        checked_product(random_matrix(type, 9, 70, 1, 1), random_matrix(Element::int16, 70, 5, 1, 2));
    EXPECT_EQ(result.slices_a, slices);
    EXPECT_EQ(result.passes, 2 * slices);
  }
  EXPECT_EQ(
      checked_product(matrix_of<std::int64_t>(2, 2, {-128, 127}), matrix_of<std::int64_t>(2, 2, {1000, 1255})).passes,
      1);
}

TEST(GemmIntegers, StaysExactPast32Bits) {
  for (const std::size_t depth : {131'068, 131'072, 300'000}) {
    const GemmResult result =
        checked_product(matrix_of<std::int8_t>(1, depth, {-128}), matrix_of<std::int8_t>(depth, 1, {-128}));
    EXPECT_THAT(values_of<std::int64_t>(result), ElementsAre(depth << 14));
  }
  const Matrix one = matrix_of<std::int8_t>(1, 1, {1});
  EXPECT_THAT(values_of<std::int64_t>(checked_product(one, one, {.bias = {INT32_MAX}})), ElementsAre(1LL << 31));
}

TEST(GemmIntegers, IsExactUpTo64BitsAndRefusesMore) {
  const Matrix lowest = matrix_of<std::int32_t>(1, 2, {INT32_MIN});
  EXPECT_THAT(
      values_of<std::int64_t>(checked_product(lowest, matrix_of<std::int32_t>(2, 1, {INT32_MIN, INT32_MIN + 1}))),
      ElementsAre(INT64_MAX - INT32_MAX));
  EXPECT_THAT([&] { checked_product(lowest, matrix_of<std::int32_t>(2, 1, {INT32_MIN})); },
              refuses_with("C[0, 0] is 9223372036854775808, which does not fit in 64 bits"));

  const Matrix wide = matrix_of<std::int64_t>(1, 2, {INT64_MAX, INT64_MIN});
  EXPECT_THAT(values_of<std::int64_t>(checked_product(wide, matrix_of<std::int64_t>(2, 1, {1LL << 50}))),
              ElementsAre(-(1LL << 50)));
  EXPECT_THAT([&] { checked_product(wide, matrix_of<std::int64_t>(2, 1, {INT64_MIN})); }, refuses_with("128 bits"));
  EXPECT_THAT([&] { checked_product(wide, matrix_of<std::uint64_t>(2, 1, {UINT64_MAX})); },
              refuses_with("not fit in int64"));
}

TEST(GemmIntegers, RequantisesWideTypesAsTheCardWould) {
  const Matrix a = matrix_of<std::int64_t>(4, 1, {1LL << 50, 3LL << 50, -(5LL << 50), (1LL << 50) + 1});
  EXPECT_THAT(values_of<std::int8_t>(checked_product(a, matrix_of<std::int8_t>(1, 1, {1}), {.scales = {0x1p-51F}})),
              ElementsAre(0, 2, -2, 1));
}

TEST(GemmIntegers, RefusesWhatDoesNotMatch) {
  const Matrix a(Element::int8, 2, 3, 2);
  const Matrix b(Element::int8, 3, 2);
  EXPECT_THAT([&] { checked_product(a, a); }, refuses_with("A is 2 x 2x3 and B is 2 x 2x3"));
  EXPECT_THAT([&] { checked_product(a, Matrix(Element::int8, 3, 2, 3)); }, refuses_with("batches differ"));
  EXPECT_THAT([&] { checked_product(a, b, {.bias = {1, 2, 3}}); }, refuses_with("3 biases"));
  EXPECT_THAT([&] { checked_product(a, b, {.scales = {-1}}); }, refuses_with("the scale -1"));
  EXPECT_THAT([&] { checked_product(a, Matrix(Element::float32, 3, 2), {.relu = true}); }, refuses_with("for integer"));
  EXPECT_THAT([&] { checked_product(Matrix(Element::int8, 1 << 16, 1), Matrix(Element::int8, 1, 1 << 16)); },
              refuses_with("past the limit"));
}

TEST(GemmIntegers, VerifyingCatchesOneWrongElement) {
  const Matrix a = random_matrix(Element::int8, 70, 70, 1, 1);
  GemmResult result = checked_product(a, a);
  result.c.elements<std::int64_t>().back() += 1;
  EXPECT_THROW(verify_product(a.view(), a.view(), result.c.view()), CheckError);
}

}  // namespace
}  // namespace starling::test
