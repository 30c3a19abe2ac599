#include <gmock/gmock.h>

#include "host/engines/bloom/verify.hpp"
#include "starling/bloom.hpp"
#include "starling/map/bloom.hpp"
#include "starling/murmur2.hpp"
#include "starling/workload.hpp"
#include "tests/support/cards.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/csv.hpp"

namespace starling::test {
namespace {

ScoreOptions checked() { return {.verify = true, .beside_cpu = true}; }

Request load(std::span<const std::byte> filter) {
  Request request{.payload = filter};
  request.args[map::bloom::kArgLoad] = 1;
  return request;
}

/// Of the engine alone, with its flags checked.
double words_a_clock(std::string_view board, const Profile& profile, const std::vector<Word>& words) {
  Device device("bloom", fed_directly(board));
  const BloomFilter filter(profile);
  device.submit(load(filter.bytes())).wait();
  const Reply reply = device.submit({.payload = std::as_bytes(std::span(words))}).wait();
  std::vector<std::uint32_t> hits(reply.payload.size() / 4);
  std::ranges::copy(reply.payload, reinterpret_cast<std::byte*>(hits.data()));
  verify_flags(filter, words, hits, 0);
  return static_cast<double>(words.size()) / static_cast<double>(reply.counters.cycles);
}

std::vector<Word> first_words(Corpus& corpus) {
  WordBlock block;
  corpus.read(block, 1 << 18);
  return {block.words.begin(), block.words.end()};
}

STARLING_ON_BOTH_TRANSPORTS(BloomEngine);

TEST_P(BloomEngine, GivesTheTutorialsFlagsAndScores) {
  std::vector<std::uint64_t> expected;
  for (const CsvRow& row : read_data_csv("bloom/small/expected_scores.csv"))
    expected.push_back(number(row.at("score")));
  for (const char* board : kOneBoardForEachWidth) {
    const TempDir folder;
    const Workload work = open_workload(data_path("bloom/small/docs.csv"), data_path("bloom/small/profile.csv"));
    FlagWriter flags(folder / "flags.csv", *work.corpus);
    Device device = open("bloom", on_board(board));
    const ScoreOptions options{.on_hits = std::bind_front(&FlagWriter::add, &flags)};
    EXPECT_EQ(score_documents(device, *work.corpus, work.profile, options).scores, expected);
    flags.commit();
    EXPECT_EQ(read_file(folder / "flags.csv"), read_file(data_path("bloom/small/expected_flags.csv")));
  }
}

TEST_P(BloomEngine, ProbesExactlyTheTutorialsTwoBits) {
  Device device = open("bloom", on_board("vc709"));
  for (const CsvRow& row : read_data_csv("bloom/hash_vectors.csv")) {
    const Word word = number(row.at("word_id")) << 8;
    const auto hits_with = [&](std::initializer_list<const char*> columns) {
      std::vector<std::byte> filter(BloomFilter::kBits / 8);
      for (const char* column : columns) {
        filter.at(number(row.at(column)) / 8) |= std::byte{1} << number(row.at(column)) % 8;
      }
      device.submit(load(filter)).wait();
      return device.submit({.payload = std::as_bytes(std::span(&word, 1))}).wait().payload.size() / 4;
    };
    EXPECT_EQ(hits_with({"bit_index1", "bit_index2"}), 1) << row.at("word_id");
    if (row.at("bit_index1") == row.at("bit_index2")) continue;
    EXPECT_EQ(hits_with({"bit_index1"}) + hits_with({"bit_index2"}), 0) << row.at("word_id");
  }
}

TEST_P(BloomEngine, EmptyInputsWork) {
  Device device = open("bloom");
  EXPECT_THAT(score_documents(device, *memory_corpus({}, {}), {}, checked()).scores, testing::IsEmpty());
  const std::vector<std::uint32_t> lengths = {0, 0};
  EXPECT_THAT(score_documents(device, *memory_corpus({}, lengths), {{1, 1}}, checked()).scores,
              testing::ElementsAre(0, 0));
}

TEST(Bloom, PassesRandomCases) { expect_random_cases_pass("bloom", 40, 20'000); }
TEST(Bloom, IsRightAfterAResetInMidLoad) { expect_recovery_from_resets("bloom", 1, 500); }
TEST(Bloom, IsRightAfterAResetInMidScan) { expect_recovery_from_resets("bloom", 2, 4000); }

TEST(Bloom, RejectsAScanWithoutAWholeFilter) {
  for (const char* board : kOneBoardForEachWidth) {
    Device device("bloom", on_board(board));
    const auto rejects = [&](const Request& request) {
      return kind_of_failure([&] { device.submit(request).wait(); }) == DeviceError::Kind::rejected;
    };
    const std::vector<std::byte> ones(2 * BloomFilter::kBits / 8, std::byte{0xff});
    const auto bytes = [&](std::size_t size) { return std::span(ones).first(size); };
    const Request scan{.payload = bytes(40)};
    EXPECT_TRUE(rejects(scan));
    for (const std::size_t size : {0, 65535, 65537, 131072}) {
      EXPECT_FALSE(rejects(load(bytes(65536))));
      EXPECT_TRUE(rejects(load(bytes(size)))) << size;
      EXPECT_TRUE(rejects(scan)) << size;
    }
    EXPECT_FALSE(rejects(load(bytes(65536))));
    EXPECT_TRUE(rejects({.payload = bytes(41)}));
    EXPECT_FALSE(rejects(scan));
    EXPECT_EQ(device.read_engine(map::bloom::kRegLoaded), 1);
    device.reset();
    EXPECT_TRUE(rejects(scan));
  }
}

TEST(Bloom, VerificationNoticesAnyWrongFlag) {
  const BloomFilter filter({{1, 1}});
  const std::vector<Word> words = {1 << 8, 2 << 8};
  EXPECT_NO_THROW(verify_flags(filter, words, {0}, 0));
  for (const std::vector<std::uint32_t>& hits : {std::vector<std::uint32_t>{}, {0, 1}, {0, 0}}) {
    EXPECT_THROW(verify_flags(filter, words, hits, 0), CheckError);
  }
}

TEST(Bloom, AScorePastSixtyFourBitsIsRefused) {
  Device device("bloom");
  const std::vector<Word> words = {1 << 8 | 2};
  const std::vector<std::uint32_t> lengths = {1};
  EXPECT_THROW((void)score_documents(device, *memory_corpus(words, lengths), {{1, UINT64_MAX}}), InputError);
}

TEST(Bloom, KeepsUpWithEachLink) {
  for (const char* board : {"nitefury", "kc705", "vc709", "u200"}) {
    Device device("bloom", on_board(board));
    const Workload work = synthetic_workload(600, 2);
    const ScoreResult result = score_documents(device, *work.corpus, work.profile, checked());
    const double gbps = 4.0 * result.words / (result.timing.value().modelled_ms * 1e6);
    EXPECT_GT(gbps, 0.95 * sim::peak_h2c_gbps(device.board().link)) << board;
  }
}

TEST(Bloom, EveryLaneTakesAWordAClockOnTheTutorialsData) {
  const Workload work = synthetic_workload(100, 1);
  const std::vector<Word> words = first_words(*work.corpus);
  EXPECT_GT(words_a_clock("nitefury", work.profile, words), 3.99);
  EXPECT_GT(words_a_clock("vc709", work.profile, words), 7.9);
  EXPECT_GT(words_a_clock("u200", work.profile, words), 15.7);
}

TEST(Bloom, HostileDataKeepsAWordAClock) {
  // The worst word to repeat has both of its bits in one bank.
  const auto step = [](std::uint32_t id) { return murmur2(std::as_bytes(std::span(&id, 1)).first(3), 5); };
  std::uint32_t one_bank = 100;
  while (step(one_bank) % 128 != 0) ++one_bank;

  const Profile profile = synthetic_workload(0, 1).profile;
  std::vector<Word> all_hits(20'000);
  for (std::size_t i = 0; i < all_hits.size(); ++i) all_hits[i] = profile[i % profile.size()].id << 8;
  for (const char* board : kOneBoardForEachWidth) {
    EXPECT_GT(words_a_clock(board, profile, all_hits), 1.8) << board;
    for (const std::uint32_t id : {1U, 6U, one_bank}) {
      EXPECT_GT(words_a_clock(board, {{id, 1}}, std::vector<Word>(20'000, id << 8)), 1.1) << board << ", id " << id;
    }
    EXPECT_GT(words_a_clock(board, {}, std::vector<Word>(20'000, 1 << 8)), 3.9) << board;
  }
}

}  // namespace
}  // namespace starling::test
