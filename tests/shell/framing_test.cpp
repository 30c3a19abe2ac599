#include <gmock/gmock.h>

#include "tests/shell/raw_card.hpp"

namespace starling::test {
namespace {

namespace shell = map::shell;

TEST(Framing, EveryLengthComesBackThroughEveryWidth) {
  for (const auto& [card, board] : {std::pair{"unruly", "nitefury"}, {"narrow", "vc709"}, {"wide", "kc705"}}) {
    for (const std::uint32_t stall_seed : {0, 1, 2, 3}) {
      Device device(card, on_board(board, stall_seed));
      for (std::size_t size = 0; size < 5000; size += size < 200 ? 1 : 997) {
        const auto bytes = random_bytes(size, size);
        ASSERT_EQ(device.submit(echo(bytes)).wait().payload, bytes) << card << ", seed " << stall_seed << ", " << size;
      }
    }
  }
}

TEST(Framing, SizesAroundPagesAndDescriptorsComeBack) {
  Device device("unruly");
  for (const std::size_t edge : {4096, 65536}) {
    for (const std::size_t framing : {0, 64}) {
      for (const std::size_t size : {edge - framing - 1, edge - framing, edge - framing + 1}) {
        const auto bytes = random_bytes(size);
        EXPECT_EQ(device.submit(echo(bytes)).wait().payload, bytes) << size;
      }
    }
  }
}

TEST(Framing, AnEmptyJobGetsItsTrailerAlone) { EXPECT_EQ(RawCard().exchange(RawCard::packet({})).size(), 64); }

TEST(Framing, PaddingShowsNothingOfEarlierData) {
  RawCard card;
  const std::vector<std::byte> ones(100, std::byte{0xff});
  card.exchange(RawCard::packet(echo(ones)));
  const auto reply = card.exchange(RawCard::packet(echo(std::span(ones).first(3))));
  ASSERT_EQ(reply.size(), 16 + 64);
  EXPECT_THAT(std::vector(reply.begin() + 3, reply.begin() + 16), testing::Each(std::byte{0}));
}

TEST(Framing, ABadHeaderIsDroppedAndTheNextJobIsRight) {
  RawCard card;
  const auto payload = random_bytes(100);
  const auto good = RawCard::packet(echo(payload));
  for (const std::size_t size : {1, 16, 63}) {
    EXPECT_EQ(card.status_of(std::span(good).first(size)), 1U << shell::kStatusHeader) << size;
  }
  for (const std::size_t size : {64, 65, 1000}) {
    EXPECT_EQ(card.status_of(random_bytes(size)), 1U << shell::kStatusHeader) << size;
  }
  EXPECT_EQ(card.status_of(good), 0);
}

TEST(Framing, APayloadOfTheWrongLengthIsReported) {
  RawCard card;
  const auto payload = random_bytes(100);
  auto bytes = RawCard::packet(echo(payload));
  EXPECT_EQ(card.status_of(std::span(bytes).first(64)), 1U << shell::kStatusLength);
  EXPECT_EQ(card.status_of(std::span(bytes).first(163)), 1U << shell::kStatusLength);
  bytes.emplace_back();
  EXPECT_EQ(card.status_of(bytes), 1U << shell::kStatusLength);
}

TEST(Framing, AGapInTheEnginesTkeepIsReported) {
  const auto payload = random_bytes(100);
  for (const char* card : {"unruly", "wide"}) {
    Device device(card);
    EXPECT_THAT([&] { device.submit(echo(payload, Fault::leave_gap)).wait(); },
                testing::ThrowsMessage<DeviceError>(testing::HasSubstr("tkeep had a gap")));
    EXPECT_EQ(device.submit(echo(payload)).wait().payload, payload);
  }
}

}  // namespace
}  // namespace starling::test
