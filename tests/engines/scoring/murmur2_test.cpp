#include "starling/murmur2.hpp"

#include <numeric>

#include "tests/engines/scoring/helpers.hpp"

namespace starling::test {
namespace {

TEST(Murmur2, MatchesEveryVectorAtEveryAlignment) {
  std::size_t checked = 0;
  for (const char* file : {"murmur2/vectors.csv", "murmur2/kafka.csv"}) {
    for (const auto& row : known_answers(file, {"key_hex", "seed", "hash"})) {
      std::vector<std::byte> key;
      for (std::size_t i = 0; i < row[0].size(); i += 2) {
        key.push_back(static_cast<std::byte>(to_number("0x" + row[0].substr(i, 2))));
      }
      for (std::size_t offset = 0; offset < 8; ++offset, key.insert(key.begin(), std::byte{0xff})) {
        EXPECT_EQ(murmur2(std::span(key).subspan(offset), to_number(row[1])), to_number(row[2])) << row[0];
      }
      ++checked;
    }
  }
  EXPECT_EQ(checked, 206U);
}

TEST(Murmur2, AgreesWithKafka) {
  EXPECT_EQ(murmur2(std::as_bytes(std::span(std::string_view("100:48069"))), 0x9747b28c), 1009543857U);
}

TEST(Murmur2, GivesSmhashersVerificationValue) {
  std::vector<std::uint8_t> key(256);
  std::iota(key.begin(), key.end(), 0);
  std::vector<std::uint32_t> hashes(256);
  for (std::size_t i = 0; i < 256; ++i) hashes[i] = murmur2(std::as_bytes(std::span(key).first(i)), 256 - i);
  EXPECT_EQ(murmur2(std::as_bytes(std::span(hashes)), 0), 0x27864C1EU);
}

}  // namespace
}  // namespace starling::test
