#include <gmock/gmock.h>

#include <thread>

#include "host/device/framing.hpp"
#include "host/device/sim_transport.hpp"
#include "starling/loopback.hpp"
#include "tests/support/cards.hpp"
#include "tests/support/files.hpp"

namespace starling::test {
namespace {

using Kind = DeviceError::Kind;
using testing::HasSubstr;
using testing::ThrowsMessage;

STARLING_ON_BOTH_TRANSPORTS(Jobs);

TEST_P(Jobs, RunInOrderWhileTheCallerGoesOn) {
  Device device = open("unruly");
  std::vector<std::vector<std::byte>> payloads;
  for (std::size_t i = 0; i < 8; ++i) payloads.push_back(random_bytes(i * 100'000, i));
  std::vector<Job> jobs;
  jobs.reserve(payloads.size());
  for (const auto& payload : payloads) jobs.push_back(device.submit(echo(payload)));
  EXPECT_EQ(device.read32(map::shell::kRegJobs), 8);
  for (std::size_t i = jobs.size(); i-- > 0;) {
    EXPECT_TRUE(jobs[i].ended_within({}));
    EXPECT_EQ(jobs[i].wait().payload, payloads[i]);
  }
  EXPECT_THROW(jobs[0].wait(), InputError);
}

TEST_P(Jobs, AStallEndsTheJobAndTheNextIsRight) {
  Device device = open("unruly", {.conditions = {.patience_cycles = 5000}});
  const auto payload = random_bytes(3'000'000);
  EXPECT_EQ(kind_of_failure([&] { device.submit(echo(payload, Fault::stall)).wait(); }), Kind::stalled);
  EXPECT_EQ(device.submit(echo(payload)).wait().payload, payload);
}

TEST_P(Jobs, TheEnginesErrorFlagRejectsOneJob) {
  Device device = open("unruly");
  const auto payload = random_bytes(100);
  EXPECT_EQ(kind_of_failure([&] { device.submit(echo(payload, Fault::raise_error)).wait(); }), Kind::rejected);
  EXPECT_EQ(device.submit(echo(payload)).wait().payload, payload);
}

TEST_P(Jobs, AFailedAssertionIsNamedAndSurvived) {
  Device device = open("unruly", {.conditions = {.stall_seed = 3}, .simulation = {.assertions = true}});
  const auto payload = random_bytes(50'000);
  for (const auto& [fault, name] :
       {std::pair{Fault::fail_assertion, "asked_to_fail"}, {Fault::wobble_data, "engine_holds_beat_until_tready"}}) {
    const auto error = failure_of([&, request = echo(payload, fault)] { device.submit(request).wait(); });
    ASSERT_TRUE(error);
    EXPECT_EQ(error.value().kind(), Kind::violation);
    EXPECT_THAT(error.value().what(), testing::AllOf(HasSubstr(name), HasSubstr("cycle ")));
    EXPECT_EQ(device.submit(echo(payload)).wait().payload, payload);
  }
}

TEST_P(Jobs, AnAbsentCardIsNamed) {
  EXPECT_EQ(kind_of_failure([&] { open("nothing"); }), Kind::absent);
  EXPECT_THROW(open("../cards/unruly"), InputError);
}

TEST_P(Jobs, TheDebugCardWritesWavesAndTakesTheSameCycles) {
  const TempDir folder;
  const auto payload = random_bytes(10'000);
  const auto cycles = [&](const SimulationOptions& simulation) {
    Device device = open("unruly", {.conditions = {.stall_seed = 4}, .simulation = simulation});
    return device.submit(echo(payload)).wait().timing.cycles;
  };
  EXPECT_EQ(cycles({.waves = {folder / "all.fst"}}), cycles({}));
  cycles({.waves = {folder / "none.fst", 1'000'000}});
  EXPECT_GT(file_size(folder / "all.fst"), file_size(folder / "none.fst") + payload.size());
  EXPECT_THROW(cycles({.waves = {folder / "no" / "such.fst"}}), InputError);
}

TEST(Device, AResetAtAnyCycleLeavesNothingBehind) {
  const auto first = random_bytes(333, 1);
  const auto second = random_bytes(77, 2);
  int cut = 0;
  for (std::uint32_t cycle = 250; cycle < 400; ++cycle) {
    Device device("unruly", {.conditions = {.hang_job = 1, .hang_cycle = cycle}});
    cut += kind_of_failure([&] { device.submit(echo(first)).wait(); }) == Kind::stalled ? 1 : 0;
    ASSERT_EQ(device.submit(echo(second)).wait().payload, second) << cycle;
  }
  EXPECT_GT(cut, 40);
  EXPECT_LT(cut, 150);  // so the sweep ran past the job's end
}

TEST(Device, CyclesDoNotDependOnTransportChunksOrSleeps) {
  const auto payload = random_bytes(20'000);
  const Server server;
  for (const std::uint32_t stall_seed : {0, 11}) {
    DeviceOptions options = on_board("kc705", stall_seed);
    const Reply expected = Device("unruly", options).submit(echo(payload)).wait();

    const auto transport = open_simulation("unruly", options.board, options.conditions, {});
    const Frame header = make_header(echo(payload), 1);
    transport->start(sizeof header + payload.size());
    transport->send(std::as_bytes(std::span(header)));
    for (std::size_t at = 0; at < payload.size(); at += 625) {
      std::this_thread::sleep_for(std::chrono::microseconds(at % 997));
      transport->send(std::span(payload).subspan(at, 625));
    }
    EXPECT_EQ(transport->receive().timing.cycles, expected.timing.cycles);

    options.endpoint = server.endpoint();
    for (const std::size_t chunk_bytes : {7, 64, 4099, 1 << 20}) {
      options.chunk_bytes = chunk_bytes;
      const Reply reply = Device("unruly", options).submit(echo(payload)).wait();
      EXPECT_EQ(reply.payload, payload);
      EXPECT_EQ(reply.timing.cycles, expected.timing.cycles) << chunk_bytes;
      EXPECT_EQ(reply.counters, expected.counters) << chunk_bytes;
    }
  }
}

TEST(Device, SeveralRunSideBySide) {
  const auto payload = random_bytes(200'000);
  std::vector<Device> devices;
  std::vector<Job> jobs;
  for (std::uint32_t key = 0; key < 4; ++key) devices.emplace_back("unruly").write_engine(1, key);
  jobs.reserve(devices.size());
  for (Device& device : devices) jobs.push_back(device.submit(echo(payload)));
  for (std::size_t key = 0; key < 4; ++key) {
    EXPECT_EQ(jobs[key].wait().payload.back(), payload.back() ^ static_cast<std::byte>(key));
  }
}

/// Answers every register with one value, and holds its first packet until it is let go.
class MockCard : public Transport {
 public:
  explicit MockCard(std::vector<std::uint32_t> registers) : registers_(std::move(registers)) {}
  std::uint32_t read32(std::uint32_t address) override { return registers_.at(address / 4); }
  void write32(std::uint32_t, std::uint32_t) override {}
  void start(std::uint64_t) override { ++packets; }
  void send(std::span<const std::byte>) override {}
  sim::Packet receive() override {
    let_go.wait(false);
    return {random_bytes(64)};
  }
  void reset() override {}

  std::atomic<bool> let_go = false;
  std::atomic<int> packets = 0;

 private:
  std::vector<std::uint32_t> registers_;
};

TEST(Device, RefusesWhatIsNotAStarlingCard) {
  const auto open = [](std::vector<std::uint32_t> registers) {
    return kind_of_failure([&] { Device(std::make_unique<MockCard>(registers), load_board()); });
  };
  EXPECT_EQ(open({UINT32_MAX}), Kind::absent);
  EXPECT_EQ(open({0x1234}), Kind::protocol);
  EXPECT_EQ(open({map::shell::kIdentity, map::shell::kVersion + 1}), Kind::protocol);
}

TEST(Device, ACancelledJobNeverRunsAndAGarbledReplyIsRefused) {
  auto owned = std::make_unique<MockCard>(std::vector{map::shell::kIdentity, map::shell::kVersion});
  MockCard& card = *owned;
  Device device(std::move(owned), load_board());
  Job running = device.submit({});
  Job queued = device.submit({});
  EXPECT_FALSE(running.ended_within(std::chrono::milliseconds(1)));
  queued.cancel();
  card.let_go = true;
  card.let_go.notify_all();
  EXPECT_EQ(kind_of_failure([&] { running.wait(); }), Kind::protocol);
  EXPECT_EQ(kind_of_failure([&] { queued.wait(); }), Kind::cancelled);
  EXPECT_EQ(card.packets, 1);
}

TEST(Device, RefusesAnOversizedJobAtOnce) {
  const std::byte byte{};
  EXPECT_THROW((void)Device("unruly").submit({.payload = {&byte, kMaxPayloadBytes + 1}}), InputError);
}

TEST(Device, RefusesAFileThatIsNoCard) {
  const TempDir folder;
  folder.write("fake-128.so", "text");
  EXPECT_THAT([&] { Device("fake", {.simulation = {.card_folders = {folder.path()}}}); },
              ThrowsMessage<DeviceError>(HasSubstr("fake-128.so")));
}

// XDMA's AXI-Stream loopback on a NiteFury, in Chester-Gillon/fpga_sio's test_dma_bridge_notes.txt.
TEST(Loopback, IsWithinFifteenPercentOfAMeasuredNiteFury) {
  Device device("unruly");
  EXPECT_NEAR(8e6 / (run_loopback(device, 8'000'000).modelled_ms * 1e6) / 1.6372, 1, 0.15);
}

TEST(Loopback, NoticesAWrongByte) {
  Device device("unruly");
  device.write_engine(1, 1);
  EXPECT_THROW((void)run_loopback(device, 100), CheckError);
}

}  // namespace
}  // namespace starling::test
