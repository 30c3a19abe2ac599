// Modelled speed, which is exact. .ci/checks/gemm-speed has the run that is too long for here.
#include "tests/engines/gemm/helpers.hpp"

namespace starling::test {
namespace {

GemmResult run_shape(const char* board, std::size_t m, std::size_t n, std::size_t k, const GemmOptions& options = {}) {
  Device device("gemm", on_board(board));
  return multiply(device, random_matrix(Element::int8, m, k, 1, 1).view(),
                  random_matrix(Element::int8, k, n, 1, 2).view(), options);
}

TEST(GemmSpeed, Reaches288GopsOnNitefury) {
  EXPECT_GE(run_shape("nitefury", 1024, 1024, 1024, {.verify = true}).gops, 288);
}

TEST(GemmSpeed, StaysNearTheLowerLimitOnAwkwardShapes) {
  for (const auto& [m, n, k] : {std::array{1000, 1000, 1000}, {196, 512, 4608}, {3136, 64, 576}, {2048, 1, 1024}}) {
    const GemmResult result = run_shape("nitefury", m, n, k);
    const sim::LinkConfig link = load_board("nitefury").link;
    const double least_ns = std::max({1.0 * m * n * k / 1280 * 8, (1.0 * m + n) * k / sim::peak_h2c_gbps(link),
                                      4.0 * m * n / sim::peak_c2h_gbps(link)});
    EXPECT_DOUBLE_EQ(result.ideal_ms, least_ns / 1e6);
    EXPECT_GE(result.ideal_ms / result.timing.modelled_ms, 0.85) << m << 'x' << n << 'x' << k;
  }
}

TEST(GemmSpeed, Reaches80PercentOnVc709WhereDrainingTakesNearlyAsLongAsComputing) {
  const GemmResult result = run_shape("vc709", 1000, 1000, 1000, {.verify = true});
  EXPECT_DOUBLE_EQ(result.ideal_ms, 1e9 / (192 * 32) / 250e3);
  EXPECT_GE(result.ideal_ms / result.timing.modelled_ms, 0.8);
}

TEST(GemmSpeed, SendsEachOperandOnceIfThePanelsFit) {
  EXPECT_LT(run_shape("vc709", 192, 512, 768).timing.bytes_in, 1.02 * (192 + 512) * 768);
}

TEST(GemmSpeed, RequantisingRelievesTheLink) {
  const GemmResult wide = run_shape("nitefury", 512, 512, 64);
  EXPECT_LT(3 * run_shape("nitefury", 512, 512, 64, {.scales = {0.01F}}).timing.cycles, wide.timing.cycles);
}

}  // namespace
}  // namespace starling::test
