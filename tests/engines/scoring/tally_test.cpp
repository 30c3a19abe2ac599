#include <algorithm>
#include <map>
#include <random>

#include "tests/engines/scoring/helpers.hpp"

namespace starling::test {
namespace {

using Hits = std::vector<std::uint32_t>;

TEST(Tally, MatchesAPlainSumForHitsInAnyOrder) {
  EXPECT_TRUE(rc::check([] {
    std::mt19937 random(pick(0, 1'000'000));
    std::map<std::uint32_t, std::uint64_t> weights;
    for (std::size_t i = pick(0, 300); i > 0; --i) weights[random() % 600 * 27'961] = random();
    Profile profile;
    for (const auto& [id, weight] : weights) profile.push_back({id, weight});

    std::vector<std::uint32_t> lengths(pick(0, 30));
    std::vector<Word> words;
    Scores expected;
    for (std::uint32_t& length : lengths) {
      length = random() % 3 == 0 ? 0 : random() % 100;
      expected.push_back(0);
      for (std::size_t i = 0; i < length; ++i) {
        const Word word = words.emplace_back(random() % 600 * 27'961 << 8 | random() % 256);
        if (word % 5 != 0) expected.back() += weights[word >> 8] * (word & 255);
      }
    }

    const auto corpus = memory_corpus(words, lengths);
    const std::size_t block_words = pick(1, 1000);
    Tally tally(profile);
    Scores scores;
    for (WordBlock block; corpus->read(block, block_words);) {
      Hits hits;
      for (std::size_t i = 0; i < block.words.size(); ++i) {
        if (block.words[i] % 5 != 0) hits.push_back(i);
      }
      std::shuffle(hits.begin(), hits.end(), random);
      tally.add(block, hits);
      for (const std::uint64_t score : tally.take_scores()) scores.push_back(score);
    }
    RC_ASSERT(scores == expected);
  }));
}

TEST(Tally, ReachesTheTopOf64BitsAndRefusesMore) {
  const auto score = [](const std::vector<Word>& words) {
    const std::vector<std::uint32_t> lengths = {0, static_cast<std::uint32_t>(words.size())};
    return cpu_scores({memory_corpus(words, lengths), {{0, UINT64_MAX / 3}, {1, 1}}});
  };
  EXPECT_EQ(score({0x003}), (Scores{0, UINT64_MAX}));
  EXPECT_THAT([&] { score({0x004}); }, refuses_with("document 1 does not fit in 64 bits"));
  EXPECT_THAT([&] { score({0x003, 0x101}); }, refuses_with("document 1 does not fit in 64 bits"));
}

TEST(Tally, RefusesABadProfileOrHit) {
  EXPECT_THAT([] { Tally({{7, 1}, {7, 2}}); }, refuses_with("id 7 twice"));
  EXPECT_THAT([] { Tally({{kWordIds, 1}}); }, refuses_with("above the limit"));
  const std::vector<Word> words(4);
  EXPECT_THROW(Tally(Profile{}).add({.words = words}, Hits{4}), CheckError);
}

TEST(TopDocuments, RanksByScoreThenByOrder) {
  const Scores scores = {5, 9, 0, 9, 5};
  EXPECT_THAT(top_documents(scores, 3), testing::ElementsAre(1, 3, 0));
  EXPECT_THAT(top_documents(scores, 99), testing::ElementsAre(1, 3, 0, 4, 2));
  EXPECT_THAT(top_documents(scores, 0), testing::IsEmpty());
}

}  // namespace
}  // namespace starling::test
