#include "host/process/process.hpp"

#include <gtest/gtest.h>

#include <csignal>

#include "starling/error.hpp"
#include "tests/support/files.hpp"

namespace starling::process {
namespace {

TEST(Process, ArgumentsStayText) {
  EXPECT_EQ(run({"printf", {"[%s]", "a b", "$HOME;*", "", "\"quoted\""}}).output, "[a b][$HOME;*][][\"quoted\"]");
}

TEST(Process, KeepsStreamsApartAndGivesTheExitCode) {
  const Result result = run({"sh", {"-c", "echo out; echo err >&2; exit 3"}});
  EXPECT_EQ(result.output, "out\n");
  EXPECT_EQ(result.errors, "err\n");
  EXPECT_EQ(result.exit_code, 3);
}

TEST(Process, PassesFolderEnvironmentAndALargeInput) {
  const test::TempDir folder;
  folder.write("here", "x");
  const std::string input(1 << 22, 'y');
  const Result result = run({"sh", {"-c", "printf $A; cat here -"}, folder.path(), {{"A", "b"}}, input});
  EXPECT_TRUE(result.output == "bx" + input);
}

TEST(Process, KillsAtTheTimeLimit) {
  const Result result = run({.program = "sleep", .arguments = {"100"}, .time_limit = std::chrono::milliseconds(20)});
  EXPECT_TRUE(result.timed_out);
  EXPECT_EQ(result.signal, SIGKILL);
  EXPECT_FALSE(run({.program = "true", .time_limit = std::chrono::minutes(1)}).timed_out);
}

TEST(Process, RefusesWhatCannotStart) {
  EXPECT_THROW((void)run({"starling-no-such-program"}), InputError);
  EXPECT_THROW((void)run({"true", {}, "/no/such/folder"}), InputError);
}

}  // namespace
}  // namespace starling::process
