#include <cstdlib>

#include "tests/advise/programs.hpp"
#include "tests/advise/random_program.hpp"

namespace starling::advise {
namespace {

/// Returns how many regions had exact bytes.
std::size_t compare_with_oracle(const RandomProgram& program, const Options& options) {
  const Profile found = profile_text("random.c", program.text(), options);
  std::size_t exact = 0;
  for (const auto& [name, expected] : program.expected()) {
    if (!options.loops && expected.iterations > 0) continue;
    SCOPED_TRACE(name);
    const Region& actual = region(found, name);
    EXPECT_EQ(actual.work.calls, expected.calls);
    EXPECT_EQ(actual.iterations, expected.iterations);
    if (!actual.bytes_exact) continue;
    ++exact;
    EXPECT_EQ(actual.bytes_in, expected.bytes_in);
    EXPECT_EQ(actual.bytes_out, expected.bytes_out);
    if (!actual.dependence) continue;
    const Dependence truth = expected.reads_earlier_writes     ? Dependence::dependent
                             : expected.updates_earlier_writes ? Dependence::reduction
                                                               : Dependence::independent;
    // Between checks a dependence can hide, but none is ever made up.
    if (options.exhaustive) {
      EXPECT_EQ(to_string(*actual.dependence), to_string(truth));
    }
    EXPECT_LE(*actual.dependence, truth);
  }
  return exact;
}

/// STARLING_ORACLE_SEEDS asks for a longer run.
unsigned oracle_seeds() {
  const char* seeds = std::getenv("STARLING_ORACLE_SEEDS");
  return seeds != nullptr ? std::atoi(seeds) : 1;
}

TEST(AdviseOracle, AnExhaustiveRunEqualsByteSets) {
  SKIP_WITHOUT_CLANG();
  for (unsigned seed = 0; seed < oracle_seeds(); ++seed) {
    SCOPED_TRACE(seed);
    const RandomProgram program(seed, 40);
    EXPECT_EQ(compare_with_oracle(program, {.exhaustive = true}), program.expected().size());
  }
}

TEST(AdviseOracle, SoDoesWhateverTheDefaultCallsExact) {
  SKIP_WITHOUT_CLANG();
  for (unsigned seed = 1000; seed < 1000 + oracle_seeds(); ++seed) {
    SCOPED_TRACE(seed);
    const RandomProgram program(seed, 40);
    EXPECT_GE(compare_with_oracle(program, {}), 70U);
    EXPECT_GE(compare_with_oracle(program, {.loops = false}), 36U);
  }
}

}  // namespace
}  // namespace starling::advise
