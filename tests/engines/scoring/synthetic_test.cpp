#include <cmath>
#include <set>

#include "tests/engines/scoring/helpers.hpp"

namespace starling::test {
namespace {

TEST(Synthetic, DependsOnTheSeedAndNotOnTheBlockSize) {
  const Documents documents = documents_of(*synthetic_workload(4, 1).corpus, 100'000);
  ASSERT_EQ(documents.size(), 4U);
  EXPECT_EQ(documents_of(*synthetic_workload(4, 1).corpus, 7), documents);
  EXPECT_NE(documents_of(*synthetic_workload(4, 2).corpus), documents);
}

TEST(Synthetic, IsTheSameOnEveryPlatform) {
  const Workload workload = synthetic_workload(1, 1);
  const Documents documents = documents_of(*workload.corpus);
  EXPECT_EQ(documents.at(0).size(), 4109U);
  EXPECT_EQ(documents.at(0).at(0), 481785111U);
  EXPECT_EQ(workload.profile.at(0).id, 9305580U);
}

TEST(Synthetic, HasTheTutorialsStatistics) {
  const Workload workload = synthetic_workload(500, 3);
  EXPECT_EQ(workload.profile.size(), 16384U);
  const BloomFilter filter(workload.profile);
  double words = 0;
  double squares = 0;
  double hit_count = 0;
  std::set<Word> frequencies;
  std::vector<std::uint32_t> hits;
  for (const auto& document : documents_of(*workload.corpus)) {
    words += document.size();
    squares += std::pow(document.size() - 3500.0, 2);
    filter.scan(document, hits);
    hit_count += hits.size();
    for (const std::uint32_t hit : hits) frequencies.insert(document[hit] & 255);
  }
  EXPECT_NEAR(words / 500, 3500, 75);
  EXPECT_NEAR(std::sqrt(squares / 500), 500, 50);
  EXPECT_NEAR(hit_count / words, 0.0047, 0.0002);
  EXPECT_EQ(frequencies.size(), 254U);
  EXPECT_FALSE(frequencies.contains(0) || frequencies.contains(255));
}

TEST(Synthetic, HasALimitAndMayBeEmpty) {
  EXPECT_EQ(cpu_scores(synthetic_workload(0, 1)), Scores{});
  EXPECT_THAT([] { (void)synthetic_workload(kMaxDocuments + 1, 1); }, refuses_with("limit"));
}

}  // namespace
}  // namespace starling::test
