#include "tests/shell/raw_card.hpp"
#include "tests/support/files.hpp"

namespace starling::test {
namespace {

using namespace map::shell;

TEST(Registers, SayWhatTheCardIs) {
  RawCard card;
  EXPECT_EQ(card.read32(kRegIdentity), kIdentity);
  EXPECT_EQ(card.read32(kRegVersion), kVersion);
  EXPECT_EQ(card.read32(kRegStreamBytes), 16);
  EXPECT_EQ(card.read32(0xffc), 0);
  card.write32(kRegScratch, 0xdeadbeef);
  EXPECT_EQ(card.read32(kRegScratch), 0xdeadbeef);
}

TEST(Registers, RefuseAnAddressThatXdmaCouldNotReach) {
  Device device("unruly");
  EXPECT_THROW(device.read32(2), InputError);
  EXPECT_THROW(device.write32(0x2000, 0), InputError);
}

TEST(Registers, ErrorsStickUntilCleared) {
  RawCard card;
  card.exchange(random_bytes(10));
  card.exchange(RawCard::packet(echo({}, Fault::raise_error)));
  EXPECT_EQ(card.status_of(RawCard::packet({})), 0);
  card.write32(kRegReset, 1);
  EXPECT_EQ(card.read32(kRegErrors), 1U << kStatusHeader | 1U << kStatusEngine);
  card.write32(kRegErrors, 1U << kStatusHeader);
  EXPECT_EQ(card.read32(kRegErrors), 1U << kStatusEngine);
  EXPECT_EQ(card.read32(kRegJobs), 3);
}

TEST(Registers, TheInterruptFollowsWhatIsEnabledAndPending) {
  RawCard card;
  card.exchange(RawCard::packet({}));
  card.write32(kRegIrqEnable, 1U << kIrqError);
  EXPECT_EQ(card.read32(kRegIrqPending), 1U << kIrqDone);
  EXPECT_FALSE(card.interrupt());
  card.exchange(random_bytes(10));
  EXPECT_EQ(card.read32(kRegIrqEnable), 1U << kIrqError);
  EXPECT_TRUE(card.interrupt());
  card.write32(kRegIrqPending, 1U << kIrqError);
  EXPECT_FALSE(card.interrupt());
  card.write32(kRegIrqEnable, 1U << kIrqDone);
  EXPECT_TRUE(card.interrupt());
}

TEST(Registers, BusyShowsAJobThatWasCutOff) {
  RawCard card;
  const auto payload = random_bytes(1000);
  const auto bytes = RawCard::packet(echo(payload));
  card.start(bytes.size());
  card.send(std::span(bytes).first(500));
  card.stop_dma();
  EXPECT_EQ(card.read32(kRegBusy), 1);
  card.write32(kRegReset, 1);
  EXPECT_EQ(card.read32(kRegBusy), 0);
  EXPECT_EQ(card.status_of(bytes), 0);
}

TEST(Registers, TheEngineHasItsOwn) {
  Device device("unruly");
  device.write_engine(1, 0x1ff);
  device.write32(kRegVersion, 0);  // the same low address bits, outside the engine's window
  EXPECT_EQ(device.read_engine(1), 0x1ff);
  const std::vector<std::byte> zeros(5);
  EXPECT_EQ(device.submit(echo(zeros)).wait().payload, std::vector(5, std::byte{0xff}));
  device.reset();
  EXPECT_EQ(device.read_engine(1), 0);
}

TEST(Counters, AccountForEveryClockOfAJob) {
  Device device("unruly", on_board("kc705", 5));
  const auto payload = random_bytes(16 * 4000);
  const Counters counted = device.submit(echo(payload)).wait().counters;
  EXPECT_GT(counted.starved, 0);
  EXPECT_GT(counted.input_stalls, 0);
  EXPECT_EQ(counted.output_stalls, counted.input_stalls);  // the engine is a wire
  const std::uint64_t explained = 4000 + counted.starved + counted.input_stalls;
  EXPECT_GT(counted.cycles, explained);
  EXPECT_LT(counted.cycles, explained + 1000);
  EXPECT_EQ(device.read32(kRegCounters + 8 * kCounterCycles), counted.cycles);
  EXPECT_EQ(device.read32(kRegCounters + 8 * kCounterStarved), counted.starved);
}

TEST(RegisterPages, AreUpToDate) {
  int pages = 0;
  for (const auto& page : std::filesystem::directory_iterator(STARLING_BINARY_DIR "/registers")) {
    EXPECT_EQ(read_file(STARLING_SOURCE_DIR "/docs/registers" / page.path().filename()), read_file(page));
    ++pages;
  }
  EXPECT_GE(pages, 3);
}

}  // namespace
}  // namespace starling::test
