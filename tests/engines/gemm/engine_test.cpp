#include <cmath>
#include <cstring>
#include <numeric>

#include "starling/map/gemm.hpp"
#include "tests/engines/gemm/helpers.hpp"

namespace starling::test {
namespace {

namespace gemm_map = map::gemm;

TEST(GemmEngine, MultipliesEveryTripleOfOperands) {
  // A bias keeps B on the weights' side, so that columns 2i and 2i+1 share a DSP.
  Device device(kSmallCard, fed_directly("nitefury"));
  std::vector<std::int8_t> all(256);
  std::iota(all.begin(), all.end(), INT8_MIN);
  std::vector<std::int8_t> pairs(2 * all.size());
  for (const std::int8_t upper : all) {
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = i % 2 == 0 ? all[i / 2] : upper;
    ASSERT_NO_THROW((void)multiply(device, view_of(all.data(), all.size(), 1), view_of(pairs.data(), 1, pairs.size()),
                                   {.bias = {0}, .verify = true}));
  }
}

TEST(GemmEngine, SumsFullColumnsOfExtremes) {
  const std::vector<std::int8_t> extremes = {-128, -127, -1, 0, 1, 127};
  for (const auto& [board, card] :
       {std::pair("nitefury", kSmallCard), {"nitefury", "gemm"}, {"kc705", "gemm"}, {"vc709", "gemm"}}) {
    Device device(card, on_board(board));
    const std::size_t depth = device.read_engine(gemm_map::kRegRows);
    std::vector<std::int8_t> pairs;
    for (const std::int8_t lower : extremes) {
      for (const std::int8_t upper : extremes) pairs.insert(pairs.end(), {lower, upper});
    }
    const MatrixView a{Element::int8, extremes.data(), extremes.size(), depth, 1, 0};
    const MatrixView b{Element::int8, pairs.data(), depth, pairs.size(), 0, 1};
    const GemmResult result = multiply(device, a, b, {.bias = {0}, .verify = true});
    EXPECT_EQ(result.c.elements<std::int64_t>()[0], depth * 128 * 128) << board;
  }
}

TEST(GemmEngine, PassesRandomCasesOnEveryBoard) { expect_random_cases_pass("gemm", 24, 10'000); }

TEST(GemmEngine, KeepsItsAssertionsUnderStalls) {
  for (std::uint32_t seed = 1; seed <= 40; ++seed) {
    Device device(kSmallCard, {.conditions = {.stall_seed = seed}, .simulation = {.assertions = true}});
    for (const std::size_t size : {seed % 4, seed * 100, 1U}) {
      const auto work = generate("gemm", seed + size, size);
      work->run(device);
      ASSERT_NO_THROW(work->check()) << seed;
    }
  }
}

TEST(GemmEngine, FillsEveryMemoryToItsLimit) {
  // Tall panels, a full bank, the most biases, and more tiles and blocks than the lists hold.
  const std::vector<std::array<std::size_t, 4>> shapes = {
      {512, 128, 120, 1}, {1, 600, 4, 1}, {3, 2000, 300, 1}, {1, 1, 1, 200}};
  for (const std::uint32_t stall_seed : {0, 5}) {
    Device device(kSmallCard, {.conditions = {.stall_seed = stall_seed}, .simulation = {.assertions = true}});
    for (const auto& [m, n, k, batches] : shapes) {
      const Matrix a = random_matrix(Element::int8, m, k, batches, 1);
      const Matrix b = random_matrix(Element::int8, k, n, batches, 2);
      EXPECT_NO_THROW((void)multiply(device, a.view(), b.view(), {.verify = true}));
      EXPECT_NO_THROW((void)multiply(device, a.view(), b.view(), {.bias = {7}, .scales = {0.002F}, .verify = true}));
    }
  }
}

TEST(GemmEngine, GivesTheSameResultHoweverJobsAreCut) {
  const Matrix a = random_matrix(Element::int8, 300, 200, 1, 1);
  const Matrix b = random_matrix(Element::int8, 200, 70, 1, 2);
  EXPECT_EQ(checked_product(a, b).timing.jobs, 1);
  EXPECT_GT(checked_product(a, b, {.bias = {3}, .job_bytes = 0}).timing.jobs, 4);
}

TEST(GemmEngine, IsRightAfterAResetAtAnyStage) {
  const Matrix a = random_matrix(Element::int8, 12, 60, 3, 1);
  const Matrix b = random_matrix(Element::int8, 60, 8, 3, 2);
  const GemmOptions options{.scales = {0.002F}, .verify = true};
  const std::uint64_t cycles = checked_product(a, b, options).timing.cycles;
  for (std::uint32_t cycle = 200; cycle + 200 < cycles; cycle += 7) {
    Device device(kSmallCard, {.conditions = {.hang_job = 1, .hang_cycle = cycle}});
    ASSERT_THROW((void)multiply(device, a.view(), b.view(), options), DeviceError) << cycle;
    ASSERT_NO_THROW((void)multiply(device, b.view().transposed(), a.view().transposed(), options)) << cycle;
  }
}

TEST(GemmEngine, RoundsHalvesToEvenAndSaturates) {
  const Matrix a = matrix_of<std::int8_t>(8, 1, {1, 3, 5, -1, -3, -5, 127, -128});
  const auto quantised = [&](std::int8_t weight, GemmOptions options) {
    return values_of<std::int8_t>(checked_product(a, matrix_of<std::int8_t>(1, 1, {weight}), std::move(options)));
  };
  EXPECT_THAT(quantised(1, {.scales = {0.5F}}), testing::ElementsAre(0, 2, 2, 0, -2, -2, 64, -64));
  EXPECT_THAT(quantised(2, {.bias = {1}, .scales = {0.5F}}), testing::ElementsAre(2, 4, 6, 0, -2, -4, 127, -128));
  EXPECT_THAT(quantised(100, {.relu = true, .scales = {0.5F}}), testing::ElementsAre(50, 127, 127, 0, 0, 0, 127, 0));
}

TEST(GemmEngine, RequantisesAtEveryShift) {
  // Each column's bias puts its values where its scale makes them round or saturate.
  std::mt19937_64 random(1);
  GemmOptions options;
  for (int column = 0; column < 63 * 64; ++column) {
    const int exponent = column % 63 - 39;
    const float scale = std::ldexp(column % 2 == 0 ? 0.5F : 0.5F + (random() % (1 << 23)) * 0x1p-24F, exponent);
    const double wanted = (static_cast<int>(random() % 1200) - 600) / (column % 5 == 0 ? 0.01 : 4.0);
    options.scales.push_back(scale);
    options.bias.push_back(std::llround(std::clamp(wanted / scale, -2.1e9, 2.1e9)));
  }
  const GemmResult result = checked_product(matrix_of<std::int8_t>(5, 1, {0, 1, -1, 2, -128}),
                                            matrix_of<std::int8_t>(1, options.bias.size(), {1}), options);
  EXPECT_LT(result.timing.bytes_out, 2 * result.c.size()) << "the card, not the host, requantised";
}

/// A step for the small card, whose beats are words.
std::vector<std::uint32_t> step(std::uint32_t rows, std::uint32_t tiles, std::uint32_t groups, std::uint32_t flags) {
  std::vector<std::uint32_t> words(1 + groups * (rows + 4 * tiles), 0x01010101);
  words[0] = rows << gemm_map::kStepRows | tiles << gemm_map::kStepTiles | groups << gemm_map::kStepGroups | flags;
  return words;
}

TEST(GemmEngine, RejectsMalformedJobsAndGoesOn) {
  constexpr std::uint32_t kLast = 1U << gemm_map::kStepLast;
  Device device(kSmallCard, {.simulation = {.assertions = true}});
  const std::vector<std::uint32_t> good = step(2, 1, 3, kLast);
  const auto expect_rejected = [&](std::span<const std::byte> payload) {
    EXPECT_EQ(kind_of_failure([&] { device.submit({.payload = payload}).wait(); }), DeviceError::Kind::rejected);
    const Reply reply = device.submit({.payload = std::as_bytes(std::span(good))}).wait();
    const std::vector<std::uint32_t> twelves(8, 12);
    EXPECT_THAT(reply.payload, testing::ElementsAreArray(std::as_bytes(std::span(twelves))));
  };

  EXPECT_THAT(device.submit({}).wait().payload, testing::IsEmpty());
  for (std::size_t bytes = 1; bytes < 4 * good.size(); ++bytes)
    expect_rejected(std::as_bytes(std::span(good)).first(bytes));
  std::vector<std::uint32_t> reshaped = step(3, 1, 1, 0);
  reshaped.insert(reshaped.end(), good.begin(), good.end());
  for (const std::vector<std::uint32_t>& words :
       {step(0, 1, 1, kLast), step(1, 0, 1, kLast), step(1, 1, 0, kLast), step(257, 1, 1, kLast), step(1, 1, 15, kLast),
        step(256, 17, 1, kLast), step(1, 1, 1, 0), step(1, 1, 1, kLast | 1U << gemm_map::kStepQuantise),
        step(1, 1, 1, kLast | 1U << gemm_map::kStepBias), step(1, 64, 1, kLast | 1U << gemm_map::kStepBias),
        reshaped}) {
    expect_rejected(std::as_bytes(std::span(words)));
  }
}

TEST(GemmEngine, TakesTheMostBiasesBlockAfterBlock) {
  std::vector<std::uint32_t> words;
  for (int block = 0; block < 3; ++block) {
    const auto one = step(1, gemm_map::kMaxBiasTiles, 1, 1U << gemm_map::kStepLast | 1U << gemm_map::kStepBias);
    words.insert(words.end(), one.begin(), one.end());
    words.insert(words.end(), 8 * gemm_map::kMaxBiasTiles, 100);
  }
  Device device(kSmallCard, {.simulation = {.assertions = true}});
  const std::vector<std::uint32_t> expected(3 * 4 * gemm_map::kMaxBiasTiles, 104);
  EXPECT_THAT(device.submit({.payload = std::as_bytes(std::span(words))}).wait().payload,
              testing::ElementsAreArray(std::as_bytes(std::span(expected))));
}

TEST(GemmEngine, ForgetsAnAbandonedProduct) {
  const Matrix a = random_matrix(Element::int8, 600, 600, 1, 1);
  const Matrix b = random_matrix(Element::int8, 600, 20, 1, 2);
  Device device(kSmallCard);
  const Progress give_up = [](double) { throw InputError("enough"); };
  EXPECT_THROW((void)multiply(device, a.view(), b.view(), {.job_bytes = 0, .progress = give_up}), InputError);
  EXPECT_EQ(device.read_engine(gemm_map::kRegHolding), 1);
  EXPECT_NO_THROW((void)multiply(device, a.view(), b.view(), {.verify = true}));
}

TEST(GemmEngine, TakesTheSameClocksThroughAServer) {
  const Server server;
  Device near(kSmallCard);
  Device far(kSmallCard, {.endpoint = server.endpoint()});
  const auto work = generate("gemm", 3, 20'000);
  EXPECT_EQ(work->run(near).cycles, work->run(far).cycles);
  EXPECT_NO_THROW(work->check());
}

}  // namespace
}  // namespace starling::test
