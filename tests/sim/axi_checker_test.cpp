#include "sim/axi_checker.hpp"

#include <gmock/gmock.h>

namespace starling::sim {
namespace {

using testing::HasSubstr;

class StalledC2hBeat : public testing::Test {
 protected:
  void SetUp() override {
    pins.out = {.c2h_data = data.data(), .c2h_keep = 0xffff, .c2h_valid = true};
    ASSERT_EQ(checker.check(pins), nullptr);
  }

  std::array<std::byte, 16> data{};
  CardPins pins{};
  C2hChecker checker{16};
};

TEST_F(StalledC2hBeat, MayChangeOnceTaken) {
  pins.in.c2h_ready = true;
  EXPECT_EQ(checker.check(pins), nullptr);
  data[15] = std::byte{1};
  EXPECT_EQ(checker.check(pins), nullptr);
}

TEST_F(StalledC2hBeat, MustStayValid) {
  pins.out.c2h_valid = false;
  EXPECT_THAT(checker.check(pins), HasSubstr("tvalid fell"));
}

TEST_F(StalledC2hBeat, MustKeepItsData) {
  data[15] = std::byte{1};
  EXPECT_THAT(checker.check(pins), HasSubstr("changed"));
}

TEST(C2hChecker, HoldsTkeepToXdmasRules) {
  const auto verdict = [](std::uint64_t keep, bool last) {
    const CardPins pins{.in = {.c2h_ready = true}, .out = {.c2h_keep = keep, .c2h_last = last, .c2h_valid = true}};
    return C2hChecker(16).check(pins);
  };
  EXPECT_EQ(verdict(0x00ff, true), nullptr);
  EXPECT_THAT(verdict(0x00ff, false), HasSubstr("partial"));
  EXPECT_THAT(verdict(0, true), HasSubstr("zero"));
  EXPECT_THAT(verdict(0x0005, true), HasSubstr("gap"));
}

TEST(AxiLiteChecker, RefusesAResponseThatNobodyAskedFor) {
  EXPECT_THAT(AxiLiteChecker().check({.out = {.b_valid = true}}), HasSubstr("bvalid came before"));
  EXPECT_THAT(AxiLiteChecker().check({.out = {.r_valid = true}}), HasSubstr("rvalid came before"));
}

TEST(AxiLiteChecker, WantsReadDataHeldUntilTaken) {
  AxiLiteChecker checker;
  ASSERT_EQ(checker.check({.in = {.ar_valid = true}, .out = {.ar_ready = true}}), nullptr);
  ASSERT_EQ(checker.check({.out = {.read_data = 1, .r_valid = true}}), nullptr);
  EXPECT_THAT(checker.check({.out = {.read_data = 2, .r_valid = true}}), HasSubstr("rdata changed"));
  EXPECT_THAT(checker.check({}), HasSubstr("rvalid fell"));
}

}  // namespace
}  // namespace starling::sim
