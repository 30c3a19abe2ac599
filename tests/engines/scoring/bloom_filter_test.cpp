#include <hwy/targets.h>

#include <random>

#include "tests/engines/scoring/helpers.hpp"

namespace starling::test {
namespace {

TEST(BloomFilter, SetsTheTutorialsBits) {
  const auto rows = known_answers("bloom/hash_vectors.csv", {"word_id", "bit_index1", "bit_index2"});
  ASSERT_EQ(rows.size(), 64U);
  for (const auto& row : rows) {
    const BloomFilter filter({{static_cast<std::uint32_t>(to_number(row[0])), 1}});
    std::string expected(65536, '\0');
    for (const std::uint64_t bit : {to_number(row[1]), to_number(row[2])}) expected[bit / 8] |= 1 << bit % 8;
    EXPECT_TRUE(std::string_view(reinterpret_cast<const char*>(filter.bytes().data()), filter.bytes().size()) ==
                expected)
        << row[0];
  }
}

TEST(BloomFilter, RefusesAnIdPast24Bits) {
  EXPECT_THAT([] { BloomFilter({{kWordIds, 1}}); }, refuses_with("16777216"));
}

TEST(BloomFilter, ScanAgreesWithTheReferenceOnEveryInstructionSet) {
  const Profile profile = synthetic_workload(0, 1).profile;
  const BloomFilter filter(profile);
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  EXPECT_TRUE(rc::check([&] {
    std::mt19937 random(pick(0, 1'000'000));
    const std::size_t hit_percent = *rc::gen::element(0, 10, 100);
    std::vector<Word> storage(1 + (pick(0, 1) == 0 ? pick(0, 130) : pick(0, 13'000)));
    for (Word& word : storage) {
      word = random() % 100 < hit_percent ? profile[random() % profile.size()].id << 8 | random() % 256 : random();
    }
    const auto words = std::span(storage).subspan(pick(0, 1));
    std::vector<std::uint32_t> expected;
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (filter.flags(words[i])) expected.push_back(i);
    }
    for (const std::int64_t target : targets) {
      hwy::SetSupportedTargetsForTest(target);
      std::vector<std::uint32_t> hits = {99};
      filter.scan(words, hits);
      hwy::SetSupportedTargetsForTest(0);
      RC_ASSERT(hits == expected);
    }
  }));
}

}  // namespace
}  // namespace starling::test
