#include "starling/sim/link.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/csv.hpp"

namespace starling::sim {
namespace {

using test::number;
constexpr std::uint64_t kMiB = 1 << 20;

LinkConfig link_in(const test::CsvRow& row) {
  return {.generation = number(row.at("gen")), .lanes = number(row.at("lanes")), .max_payload = number(row.at("mps"))};
}

double h2c_gbps(const LinkConfig& link, std::uint64_t bytes) { return bytes / measure_link(link, bytes, 0).h2c_ns; }
double c2h_gbps(const LinkConfig& link, std::uint64_t bytes) { return bytes / measure_link(link, 0, bytes).c2h_ns; }
std::uint64_t pieces(std::uint64_t bytes, std::uint64_t size) { return (bytes + size - 1) / size; }

TEST(Link, LeavesTlpsThePublishedShare) {
  const auto rows = test::read_data_csv("pcie/model_link.csv");
  ASSERT_EQ(rows.size(), 21);
  for (const auto& row : rows) EXPECT_NEAR(tlp_gbps(link_in(row)), std::stod(row.at("tlp_layer_GBps")), 1e-5);
}

TEST(Link, IsWithinThreePercentOfThePublishedModel) {
  int compared = 0;
  double worst = 0;
  for (const auto& row : test::read_data_csv("pcie/model_bandwidth.csv")) {
    LinkConfig link = link_in(row);
    link.max_read_request = number(row.at("mrrs"));
    if (link.max_read_request < 512) continue;
    worst = std::max({worst, std::abs(h2c_gbps(link, kMiB) / std::stod(row.at("read_GBps")) - 1),
                      std::abs(c2h_gbps(link, kMiB) / std::stod(row.at("write_GBps")) - 1)});
    ++compared;
  }
  RecordProperty("worst", std::to_string(worst));
  EXPECT_EQ(compared, 28);
  EXPECT_LT(worst, 0.03);
}

// RIFFA on a KC705: github.com/KastnerRG/riffa/issues/44.
TEST(Link, IsWithinFifteenPercentOfAMeasuredKc705) {
  const LinkConfig link{.generation = 2, .lanes = 8};
  EXPECT_NEAR(h2c_gbps(link, 40 * kMiB) / 3.4971, 1, 0.15);
  EXPECT_NEAR(c2h_gbps(link, 40 * kMiB) / 3.623, 1, 0.15);
}

RC_GTEST_PROP(Link, CountsEveryTlpByte, ()) {
  const LinkConfig link{.max_payload = 128U << *rc::gen::inRange(0, 3),
                        .max_read_request = 512U << *rc::gen::inRange(0, 4),
                        .address_bits = *rc::gen::element(32U, 64U)};
  const std::uint64_t bytes = *rc::gen::resize(100, rc::gen::inRange(1, 200'000));
  const std::uint64_t request = link.address_bits == 64 ? 24 : 20;
  const WireBytes wire = measure_link(link, bytes, bytes).wire;
  RC_ASSERT(wire.writes == bytes + request * pieces(bytes, link.max_payload));
  RC_ASSERT(wire.completions == bytes + 20 * pieces(bytes, link.max_payload));
  RC_ASSERT(wire.read_requests == request * pieces(bytes, link.max_read_request));
}

TEST(Link, SplitsRequestsAtEveryPage) {
  for (std::uint32_t start = 4096 - 8; start < 4096; ++start) {
    for (std::uint64_t bytes = 1; bytes <= 16; ++bytes) {
      const std::uint64_t tlps = start + bytes > 4096 ? 2 : 1;
      const WireBytes wire = measure_link({}, bytes, bytes, start).wire;
      EXPECT_EQ(wire.read_requests, 24 * tlps);
      EXPECT_EQ(wire.completions, bytes + 20 * tlps);
      EXPECT_EQ(wire.writes, bytes + 24 * tlps);
    }
  }
}

TEST(Link, FewTagsMakeReadsWaitForLatency) {
  const LinkConfig link{.generation = 3, .lanes = 8, .read_tags = 2};
  EXPECT_LT(h2c_gbps(link, kMiB), 2.0 * 512 / link.round_trip_ns);
  EXPECT_GT(h2c_gbps(link, kMiB), 0.8 * 2 * 512 / link.round_trip_ns);
}

TEST(Link, ReadRequestsShareTheWireWithWrites) {
  const LinkConfig link;
  const LinkMeasurement both = measure_link(link, 8 * kMiB, 8 * kMiB);
  EXPECT_NEAR(8 * kMiB / both.c2h_ns, tlp_gbps(link) * 512 / (512 + 2 * 24 + 24), 0.01);
}

TEST(Link, LongTransfersApproachThePeak) {
  for (const LinkConfig& link : {LinkConfig{}, LinkConfig{3, 16, 256, 512, 64, 32, 65536, 850, 9.5, 12}}) {
    EXPECT_NEAR(h2c_gbps(link, 32 * kMiB) / peak_h2c_gbps(link), 1, 0.003);
    EXPECT_NEAR(c2h_gbps(link, 32 * kMiB) / peak_c2h_gbps(link), 1, 0.003);
  }
}

TEST(Link, NamesABadSetting) {
  EXPECT_EQ(find_fault(LinkConfig{}), "");
  EXPECT_THAT(find_fault({.generation = 4}), testing::HasSubstr("generation is 4"));
  EXPECT_THAT(find_fault({.lanes = 3}), testing::HasSubstr("lanes is 3"));
  EXPECT_THAT(find_fault({.max_payload = 64}), testing::HasSubstr("MPS is 64"));
  EXPECT_THAT(find_fault({.read_tags = 1}), testing::HasSubstr("read_tags is 1"));
  EXPECT_THAT(find_fault({.h2c_limit_gbps = NAN}), testing::HasSubstr("h2c_limit_gbps"));
}

}  // namespace
}  // namespace starling::sim
