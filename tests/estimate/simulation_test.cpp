#include "tests/estimate/helpers.hpp"

namespace starling::estimate {
namespace {

const std::filesystem::path& tools() {
  static const std::filesystem::path folder = std::filesystem::path(STARLING_BINARY_DIR) / "tests" / "estimate";
  return folder;
}

using LoweredRtl = WithSlang;

// Under Starling's build of Verilator's runtime, $display goes to standard error.
TEST_F(LoweredRtl, RandomRtlBehavesAsUnderVerilator) {
  const process::Result ours = process::run(
      {tools() / "estimate_trace_netlist", {tools() / "random.sv", "random_top", std::to_string(RANDOM_CYCLES)}});
  ASSERT_EQ(ours.errors, "");
  std::istringstream modelled(ours.output), simulated(process::run({tools() / "estimate_benches"}).errors);
  std::set<std::string> distinct;
  for (int i = 0; i < RANDOM_CYCLES * RANDOM_DESIGNS; ++i) {
    std::string expected, actual;
    ASSERT_TRUE(simulated >> expected && modelled >> actual);
    ASSERT_EQ(actual, expected) << "module random" << i % RANDOM_DESIGNS << ", cycle " << i / RANDOM_DESIGNS;
    distinct.insert(actual);
  }
  EXPECT_GT(distinct.size(), RANDOM_CYCLES * RANDOM_DESIGNS / 2);
}

TEST(KnownBlocks, WorkAgainstTheirOtherSides) {
  EXPECT_THAT(process::run({tools() / "estimate_benches"}).errors,
              testing::EndsWith("fifo ok\nspi ok\nuart ok\ni2c ok\n"));
}

}  // namespace
}  // namespace starling::estimate
