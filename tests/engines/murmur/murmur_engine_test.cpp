#include <gmock/gmock.h>

#include "host/engines/murmur/key_file.hpp"
#include "starling/map/murmur.hpp"
#include "starling/murmur2.hpp"
#include "tests/support/cards.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/csv.hpp"

namespace starling::test {
namespace {

std::uint32_t hash_one(Device& device, std::span<const std::byte> key, std::uint32_t seed) {
  Keys keys;
  keys.add(key);
  return hash_keys(device, keys, {.seed = seed}).hashes.at(0);
}

Keys mixed_keys(std::size_t count) {
  std::mt19937_64 random(1);
  Keys keys;
  for (std::size_t i = 0; i < count; ++i) keys.add(random_bytes(1 + random() % 64, i));
  return keys;
}

STARLING_ON_BOTH_TRANSPORTS(HashEngine);

TEST_P(HashEngine, MatchesSmhashersAndKafkasVectors) {
  for (const char* board : kOneBoardForEachWidth) {
    Device device = open("murmur", on_board(board));
    std::size_t checked = 0;
    for (const char* file : {"murmur2/vectors.csv", "murmur2/kafka.csv"}) {
      for (const CsvRow& row : read_data_csv(file)) {
        std::vector<std::byte> key;
        for (std::size_t at = 0; at < row.at("key_hex").size(); at += 2) {
          key.push_back(static_cast<std::byte>(number("0x" + row.at("key_hex").substr(at, 2))));
        }
        ASSERT_EQ(hash_one(device, key, number(row.at("seed"))), number(row.at("hash"))) << row.at("key_hex");
        ++checked;
      }
    }
    EXPECT_EQ(checked, 206);
  }
}

TEST_P(HashEngine, GivesSmhashersVerificationValue) {
  Device device = open("murmur");
  std::vector<std::byte> key;
  std::vector<std::uint32_t> hashes;
  for (std::uint32_t i = 0; i < 256; ++i) {
    hashes.push_back(hash_one(device, key, 256 - i));
    key.push_back(static_cast<std::byte>(i));
  }
  EXPECT_EQ(hash_one(device, std::as_bytes(std::span(hashes)), 0), 0x27864C1E);
}

TEST_P(HashEngine, MatchesTheTutorialsHashesOfWordIds) {
  Device device = open("murmur");
  for (const CsvRow& row : read_data_csv("bloom/hash_vectors.csv")) {
    const std::uint32_t id = number(row.at("word_id"));
    const auto key = std::as_bytes(std::span(&id, 1)).first(3);
    EXPECT_EQ(hash_one(device, key, 1), number(row.at("hash_seed1")));
    EXPECT_EQ(hash_one(device, key, 5), number(row.at("hash_seed5")));
  }
}

TEST(Murmur, PassesRandomCases) { expect_random_cases_pass("murmur", 40, 400); }
TEST(Murmur, IsRightAfterAResetInMidJob) { expect_recovery_from_resets("murmur", 1, 100); }

TEST(Murmur, AgreesWithKafkaOnAKeyThatAPortGotWrong) {
  Device device("murmur");
  EXPECT_EQ(hash_one(device, std::as_bytes(std::span(std::string_view("100:48069"))), 0x9747b28c), 1009543857);
}

TEST(Murmur, HighBytesHashAlikeAtEveryLengthAndOffset) {
  const std::vector<std::byte> high(300, std::byte{0xfe});
  Keys keys;
  for (std::size_t size = 0; size <= high.size(); ++size) {
    for (int offset = 0; offset < 4; ++offset) {
      keys.add(std::span(high).first(size));
      keys.add("x");
    }
  }
  Device device("murmur");
  const auto hashes = hash_keys(device, keys, {.seed = 7}).hashes;
  for (std::size_t i = 0; i < keys.size(); ++i) ASSERT_EQ(hashes.at(i), murmur2(keys[i], 7)) << i;
}

TEST(Murmur, ALongKeySpansJobs) {
  Keys keys = mixed_keys(3);
  const auto key = random_bytes(300'003);
  keys.add(key);
  Device device("murmur");
  const HashResult result = hash_keys(device, keys);
  EXPECT_GT(result.timing.jobs, 4);
  EXPECT_EQ(result.hashes.at(3), murmur2(key, 0));
}

TEST(Murmur, NoKeysGiveNoHashes) {
  Device device("murmur");
  EXPECT_THAT(hash_keys(device, Keys()).hashes, testing::IsEmpty());
  EXPECT_THAT(device.submit({}).wait().payload, testing::IsEmpty());
}

TEST(Murmur, RejectsABrokenRoundAndResumingFromNothing) {
  Device device("murmur");
  const std::vector<std::byte> round(4 * device.read_engine(map::murmur::kRegSlots));
  Request resume{.payload = round};
  resume.args[map::murmur::kArgResume] = 1;
  for (const Request& request : {resume, Request{.payload = std::span(round).first(16)}, resume,
                                 Request{.payload = std::span(round).first(round.size() - 1)}}) {
    EXPECT_EQ(kind_of_failure([&] { device.submit(request).wait(); }), DeviceError::Kind::rejected);
  }
  EXPECT_EQ(hash_one(device, round, 1), murmur2(round, 1));
}

TEST(Murmur, RefusesAnotherEnginesCard) {
  Device device("bloom");
  EXPECT_THROW((void)hash_keys(device, Keys()), InputError);
}

TEST(Murmur, EachLaneTakesNineTenthsOfABlockAClock) {
  const Keys keys = mixed_keys(50'000);
  double blocks = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) blocks += std::ceil(keys[i].size() / 4.0);
  for (const char* board : kOneBoardForEachWidth) {
    Device device("murmur", fed_directly(board));
    const Timing timing = hash_keys(device, keys).timing;
    EXPECT_GT(blocks / timing.counters.cycles / device.read_engine(map::murmur::kRegLanes), 0.9) << board;
  }
}

TEST(Murmur, KeyBytesFillMostOfTheDefaultLink) {
  Device device("murmur");
  const HashResult result = hash_keys(device, mixed_keys(50'000));
  EXPECT_GT(result.key_bytes / (result.timing.modelled_ms * 1e6), 0.9 * sim::peak_h2c_gbps(device.board().link));
}

TEST(KeyFile, ReadsHexadecimalAsPeopleWriteIt) {
  const TempDir folder;
  KeyFile file(folder.write("keys", "4a4B\r\n\n 0x4a 4b\t\n"), true);
  const Keys& keys = *file.next_batch();
  ASSERT_EQ(keys.size(), 3);
  EXPECT_THAT(keys[0], testing::ElementsAre(std::byte{'J'}, std::byte{'K'}));
  EXPECT_TRUE(keys[1].empty());
  EXPECT_THAT(keys[2], testing::ElementsAre(std::byte{'J'}, std::byte{'K'}));
  EXPECT_EQ(file.next_batch(), nullptr);
}

TEST(KeyFile, NamesTheDigitsThatAreWrong) {
  const TempDir folder;
  for (const char* text : {"00\n00f\n", "00\n00zz\n", "00\n00-1\n"}) {
    EXPECT_THAT([&] { KeyFile(folder.write("keys", text), true).next_batch(); },
                testing::ThrowsMessage<InputError>(testing::ContainsRegex("keys.*2.*column 3")));
  }
}

}  // namespace
}  // namespace starling::test
