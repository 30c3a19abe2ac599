#include <gmock/gmock.h>

#include "host/device/xdma/transport.hpp"
#include "starling/memory.hpp"
#include "starling/selftest.hpp"
#include "tests/extend/xdma_stand_in.hpp"
#include "tests/support/cards.hpp"
#include "tests/support/files.hpp"
#include "tests/support/run.hpp"

namespace starling::test {
namespace {

using Outcome = SelfTestStep::Outcome;
using Damage = XdmaStandIn::Damage;

Device through_driver(std::string_view card, const sim::Conditions& conditions = {}, Damage damage = Damage::none) {
  return {xdma::open_transport(std::make_unique<XdmaStandIn>(card, conditions, damage), load_board()), load_board()};
}

TEST(Xdma, MovesPacketsAroundItsBuffersSize) {
  Device device = through_driver("bfs");
  const Buffer buffer(device, 3 << 20);
  for (const std::size_t size : {1, (2 << 20) - 65, (2 << 20) - 64, (2 << 20) - 63, 3 << 20}) {
    const auto bytes = random_bytes(size, size);
    std::vector<std::byte> found(size);
    upload(device, buffer, bytes);
    download(device, buffer, found);
    ASSERT_TRUE(found == bytes) << size;
  }
}

TEST(Xdma, ATimeoutResetsTheCardAndTheNextJobIsRight) {
  Device device = through_driver("bfs", {.hang_job = 1, .hang_cycle = 500});
  const Buffer buffer(device, 50'000);
  const auto bytes = random_bytes(50'000);
  EXPECT_EQ(kind_of_failure([&] { upload(device, buffer, bytes); }), DeviceError::Kind::stalled);
  std::vector<std::byte> found(bytes.size());
  upload(device, buffer, bytes);
  download(device, buffer, found);
  EXPECT_TRUE(found == bytes);
}

TEST(Xdma, RefusesAGoneCardAWrongBoardAndAnOrdinaryFile) {
  EXPECT_EQ(kind_of_failure([] { through_driver("bfs", {}, Damage::unplug); }), DeviceError::Kind::absent);
  EXPECT_THROW((void)xdma::open_transport(std::make_unique<XdmaStandIn>("bfs"), load_board("vc709")), InputError);
  const TempDir folder;
  folder.write("xdma_user", "kept");
  const auto node = folder.write("xdma_c2h_0", "kept");
  const process::Result result = run_starling({"selftest", "--device", folder / "xdma"});
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_THAT(result.errors, testing::HasSubstr("xdma_user: no such character device"));
  EXPECT_EQ(read_file(node), "kept");
}

TEST(SelfTest, PassesInSimulation) {
  const process::Result result = run_starling({"selftest", "--json"});
  EXPECT_EQ(result.exit_code, 0) << result.output << result.errors;
  EXPECT_THAT(result.output, testing::Not(testing::HasSubstr("skipped")));
}

TEST(SelfTest, KnowsTheEngineBehindTheDriver) {
  Device device = through_driver("murmur");
  const SelfTest result = run_self_test(device, "", all_engines());
  EXPECT_TRUE(result.passed());
  EXPECT_EQ(result.steps.at(3).outcome, Outcome::passed);
  EXPECT_THAT(result.steps.at(3).detail, testing::HasSubstr("murmur"));
}

TEST(SelfTest, FindsAFlippedBitAndANarrowLink) {
  Device damaged = through_driver("bfs", {}, Damage::flip_a_bit);
  const SelfTest flipped = run_self_test(damaged, "", all_engines());
  EXPECT_FALSE(flipped.passed());
  EXPECT_THAT(flipped.steps.back().detail, testing::HasSubstr("bank 0, offset 896"));

  Board trained = load_board();
  trained.link.lanes = 1;
  Device narrow(open_simulation("bfs", trained, {}, {}), load_board());
  const SelfTest slow = run_self_test(narrow, "", all_engines());
  EXPECT_FALSE(slow.passed());
  EXPECT_EQ(slow.steps.back().name, "bandwidth");
}

}  // namespace
}  // namespace starling::test
