#include <gmock/gmock.h>

#include "starling/jobs.hpp"
#include "starling/memory.hpp"
#include "tests/support/cards.hpp"

namespace starling::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

STARLING_ON_BOTH_TRANSPORTS(Buffers);

TEST_P(Buffers, KeepTheirBytesAndTheirNeighboursAround4KiB) {
  for (const char* board : {"nitefury", "vc709", "u200"}) {
    for (const std::uint32_t seed : {0, 7}) {
      Device device = open("bfs", on_board(board, seed));
      const Buffer buffer(device, 9000, device.board().memory.banks - 1);
      std::vector<std::byte> expected = random_bytes(9000);
      std::vector<std::byte> found(9000);
      upload(device, buffer, expected);
      for (const std::size_t offset : {0, 4032, 4096}) {
        for (const std::size_t size : {0, 1, 63, 64, 65, 512, 4095, 4096, 4097}) {
          const auto bytes = random_bytes(size, offset + size);
          upload(device, buffer, bytes, offset);
          std::ranges::copy(bytes, std::span(expected).subspan(offset).begin());
          download(device, buffer, std::span(found).subspan(offset, size), offset);
          ASSERT_TRUE(std::ranges::equal(std::span(found).subspan(offset, size), bytes)) << board << ' ' << size;
        }
        download(device, buffer, found);
        ASSERT_EQ(found, expected) << board << ' ' << offset;
      }
    }
  }
}

TEST_P(Buffers, TakeTheSameCyclesOnEveryTransport) {
  const auto cycles = [](Device device) { return upload(device, Buffer(device, 50'000), random_bytes(50'000)).cycles; };
  EXPECT_EQ(cycles(open("bfs", {.conditions = {.stall_seed = 3}, .chunk_bytes = 1000})),
            cycles(Device("bfs", on_board("nitefury", 3))));
}

// Chester Gillon's figures for a NiteFury, from test_dma_accessible_memory_notes.txt and test_dma_bridge_notes.txt in
// github.com/Chester-Gillon/fpga_sio.
TEST(Buffer, TransfersAreNearANiteFurysMeasuredRates) {
  constexpr std::size_t kBytes = 2 << 20;
  Device device("bfs");
  const Buffer first(device, kBytes);
  const Buffer second(device, kBytes);
  std::vector<std::byte> bytes(kBytes);
  std::vector<std::byte> reply;
  const auto gbps = [&](const char* name, const Timing& timing) {
    RecordProperty(name, std::to_string(kBytes / timing.modelled_ms / 1e6));
    return kBytes / timing.modelled_ms / 1e6;
  };
  EXPECT_NEAR(gbps("h2c", upload(device, first, bytes)) / 1.3258, 1, 0.20);
  EXPECT_NEAR(gbps("c2h", download(device, first, bytes)) / 1.1306, 1, 0.35);
  const Request both{.payload = bytes, .route = {.upload = first.whole(), .download = second.whole()}};
  EXPECT_NEAR(gbps("duplex", run_job(device, both, reply)) / 0.6978, 1, 0.20);
}

TEST(Buffer, PastTheMemoryIsRefusedAndFreedRoomIsReused) {
  Device device("bfs", on_board("litefury"));
  const auto refused = [](const char* cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); };
  std::optional<Buffer> most(std::in_place, device, 500 << 20);
  EXPECT_THAT([&] { return Buffer(device, 13 << 20); }, refused("bank 0 has 512 MiB"));
  EXPECT_THAT([&] { return Buffer(device, UINT64_MAX); }, refused("does not fit"));
  EXPECT_THAT([&] { return Buffer(device, 1, 1); }, refused("no memory bank 1"));
  most.reset();
  const Buffer all(device, 512 << 20);
  const auto bytes = random_bytes(65);
  EXPECT_THAT([&] { upload(device, all, bytes, all.size() - 64); }, refused("past the end of a buffer"));
  EXPECT_THAT([&] { upload(device, all, bytes, 4); }, refused("multiple of 64"));
  EXPECT_THAT([&] { return device.submit({.route = {.download = Region{all.size(), 1}}}); }, refused("512 MiB"));
  EXPECT_THAT([&] { return device.submit({.route = {.source = all.part(0, 4)}}); }, refused("RESIDENT"));
  Device plain("bloom");
  EXPECT_THAT([&] { return Buffer(plain, 1); }, refused("needs MEMORY"));
}

TEST(Buffer, ASinkThatIsTooSmallSparesWhatFollowsIt) {
  Device device("foreign");
  const Buffer buffer(device, 256);
  const std::vector<std::uint32_t> words(64, 1);
  const Request request{.payload = std::as_bytes(std::span(words)), .route = {.sink = buffer.part(0, 128)}};
  EXPECT_THAT([&] { device.submit(request).wait(); }, ThrowsMessage<InputError>(HasSubstr("256 bytes did not fit")));
  std::vector<std::uint32_t> found(64);
  download(device, buffer, std::as_writable_bytes(std::span(found)));
  EXPECT_EQ(std::ranges::count(found, 6), 32);
  EXPECT_EQ(found[32], 0);
  EXPECT_EQ(device.submit({.route = {.source = buffer.part(0, 12), .sink = buffer.part(128, 64)}}).wait().sunk_bytes,
            12);
}

}  // namespace
}  // namespace starling::test
