#include "starling/resident.hpp"

#include <gmock/gmock.h>

#include "starling/workload.hpp"
#include "tests/support/cards.hpp"
#include "tests/support/files.hpp"
#include "tests/support/run.hpp"

namespace starling::test {
namespace {

TEST(Resident, GivesEachProfileTheCpusFlagsAndScoresUnderStalls) {
  Device device("bloom_resident", on_board("nitefury", 9));
  const Workload workload = synthetic_workload(9, 1);
  const ScoreOptions options{.verify = true, .beside_cpu = true, .buffer_words = 7001};
  ResidentCorpus resident(device, *workload.corpus, options);
  for (const std::uint64_t seed : {1, 2}) {
    const Profile profile = synthetic_workload(0, seed).profile;
    EXPECT_EQ(resident.score(profile, options).scores,
              score_documents_on_cpu(*synthetic_workload(9, 1).corpus, profile).scores);
  }
}

TEST(Resident, IsThreeTimesAsFastAsStreamingOnKc705) {
  Device device("bloom_resident", on_board("kc705"));
  const Workload workload = synthetic_workload(500, 1);
  ResidentCorpus resident(device, *workload.corpus);
  EXPECT_GT(resident.score_streamed(workload.profile).timing.value().cycles,
            3 * resident.score(workload.profile).timing.value().cycles);
}

TEST(Resident, MatchesTheTermsOfSeveralProfiles) {
  const TempDir folder;
  const std::string docs = folder.write("docs.txt", "red fox fox\n\nblue red\n");
  const std::string first = folder.write("a.csv", "term,weight\nblue,1\nred,10\n");
  const std::string second = folder.write("b.csv", "term,weight\nowl,7\nfox,3\nblue,100\n");
  EXPECT_EQ(
      run_starling({"score", "--resident", "--docs", docs, "--profile", first, "--profile", second}).output,
      fmt::format("profile,doc,score\n{0},0,10\n{0},1,0\n{0},2,11\n{1},0,6\n{1},1,0\n{1},2,100\n", first, second));
}

TEST(Ladder, EachStepIsExactAndOverlapPays) {
  for (const std::uint32_t seed : {0, 4}) {
    DeviceOptions options = on_board("kc705", seed);
    options.board.memory.banks = 2;
    Device tutorial("bloom_flags8", options);
    Device streaming("bloom", options);
    const Workload workload = synthetic_workload(seed == 0 ? 100 : 3, 1);
    const Ladder ladder =
        climb_ladder(tutorial, streaming, *workload.corpus, workload.profile, {.verify = true, .buffer_words = 50'001});
    ASSERT_EQ(ladder.steps.size(), 5);
    if (seed != 0) continue;
    EXPECT_LT(ladder.steps[1].timing.cycles, ladder.steps[0].timing.cycles);
    EXPECT_LT(ladder.steps[4].timing.cycles, ladder.steps[3].timing.cycles);
    EXPECT_GT(ladder.steps[0].timing.bytes_out, ladder.last.words);
  }
}

}  // namespace
}  // namespace starling::test
