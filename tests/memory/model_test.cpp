#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "sim/card_memory.hpp"
#include "starling/board.hpp"

namespace starling::sim {
namespace {

/// A master of 512 bits, on a board's memory.
struct Bench {
  explicit Bench(const char* name = "kc705") : board(load_board(name)), memory(board.memory, 400, Noise(0), 1) {
    pins.bytes = 64;
    pins.master.r_ready = pins.master.b_ready = true;
  }

  std::string run(int clocks) {
    for (int i = 0; i < clocks; ++i) {
      const bool read = pins.master.read.valid && pins.slave.ar_ready;
      const bool written = pins.master.write.valid && pins.slave.aw_ready;
      beats += pins.slave.r_valid ? 1 : 0;
      if (const char* rule = memory.clock(++cycle)) return rule;
      if (read && next_address) pins.master.read.address = next_address();
      if (read && !next_address) pins.master.read.valid = false;
      if (written) pins.master.write.valid = false;
    }
    return "";
  }

  double share_of_peak(std::uint8_t length) {
    pins.master.read = {next_address(), 0, length, 6, 1, true};
    EXPECT_EQ(run(40'000), "");
    return 64.0 * beats / (40'000 / 0.4) / board.memory.peak_gbps();
  }

  Board board;
  CardMemory memory;
  MasterPins& pins = memory.pins()[0];
  std::function<std::uint64_t()> next_address;
  std::uint64_t cycle = 0;
  int beats = 0;
};

TEST(Dram, SequentialReadsNearThePeakAndRandomOnesFarBelow) {
  for (const std::string& board : built_in_boards()) {
    Bench sequential(board.c_str());
    sequential.next_address = [at = std::uint64_t{0}]() mutable { return std::exchange(at, at + 2048); };
    Bench scattered(board.c_str());
    scattered.next_address = [random = std::mt19937_64(1)]() mutable { return random() % (1 << 22) * 64; };
    const double fast = sequential.share_of_peak(31);
    const double slow = scattered.share_of_peak(0);
    RecordProperty(board, testing::PrintToString(std::pair(fast, slow)));
    EXPECT_THAT(fast, testing::AllOf(testing::Ge(0.80), testing::Le(0.95))) << board;
    EXPECT_LT(slow, board.ends_with("fury") ? 0.6 : 0.35) << board;  // 64 bytes are four bursts of a narrow memory
  }
}

TEST(Dram, OpenRowsAndRefreshSetTheLatency) {
  const MemoryConfig config = load_board("kc705").memory;
  Dram dram(config);
  const auto latency = [&](std::uint64_t address, double now) {
    return dram.access(address, 64, false, now).begin - now;
  };
  EXPECT_DOUBLE_EQ(latency(0, 100), config.rcd_ns + config.cl_ns);
  EXPECT_DOUBLE_EQ(latency(64, 1000), config.cl_ns);
  EXPECT_DOUBLE_EQ(latency(65536, 2000), config.rp_ns + config.rcd_ns + config.cl_ns);
  EXPECT_NEAR(latency(65536, 1000 * config.refi_ns), config.rp_ns + config.rfc_ns + config.rcd_ns + config.cl_ns, 6);
}

TEST(CardMemory, NamesABadBurst) {
  for (const auto& [request, rule] : std::vector<std::pair<MasterPins::Address, const char*>>{
           {{4096 - 64, 0, 1, 6, 1, true}, "crosses a 4 KiB boundary"},
           {{1 << 30, 0, 0, 6, 1, true}, "past the end"},
           {{0, 0, 0, 7, 1, true}, "wider than the bus"},
           {{0, 0, 2, 6, 2, true}, "wraps"},
           {{0, 0, 16, 6, 0, true}, "more than 16"},
           {{0, 0, 0, 6, 3, true}, "reserved"}}) {
    for (const bool write : {false, true}) {
      Bench bench;
      (write ? bench.pins.master.write : bench.pins.master.read) = request;
      EXPECT_THAT(bench.run(5), testing::HasSubstr(rule));
    }
  }
}

TEST(CardMemory, NamesABadHandshake) {
  Bench early;
  early.pins.master.write = {0, 0, 1, 6, 1, true};
  early.pins.master.w_valid = early.pins.master.w_last = true;
  EXPECT_THAT(early.run(9), testing::HasSubstr("wlast is 1 on beat 1 of 2"));

  Bench fickle;
  fickle.pins.master.w_valid = true;
  EXPECT_EQ(fickle.run(3), "");
  fickle.pins.master.w_valid = false;
  EXPECT_EQ(fickle.run(1), "AXI4 master 0: wvalid fell before wready");
}

TEST(CardMemory, AWrappingReadFindsANarrowWrite) {
  Bench bench;
  bench.pins.master.write = {68, 3, 0, 2, 1, true};
  bench.pins.master.w_data[4] = std::byte{42};
  bench.pins.master.w_strobe = 0x10;
  bench.pins.master.w_last = bench.pins.master.w_valid = true;
  while (!bench.pins.slave.w_ready) bench.run(1);
  ASSERT_EQ(bench.run(1), "");
  bench.pins.master.w_valid = false;
  bench.pins.master.read = {192, 7, 3, 6, 2, true};
  std::vector<int> seen;
  for (int i = 0; i < 300; ++i) {
    ASSERT_EQ(bench.run(1), "");
    if (bench.pins.slave.r_valid) seen.push_back(static_cast<int>(bench.pins.slave.r_data[4]) + bench.pins.slave.r_id);
  }
  EXPECT_THAT(seen, testing::ElementsAre(7, 7, 49, 7));
}

}  // namespace
}  // namespace starling::sim
