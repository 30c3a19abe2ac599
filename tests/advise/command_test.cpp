#include <nlohmann/json.hpp>

#include "tests/advise/programs.hpp"

namespace starling::advise {
namespace {

const std::filesystem::path kBuild = STARLING_BINARY_DIR;

process::Result run_advise(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "advise");
  return process::run({kBuild / "starling", std::move(arguments)});
}

TEST(AdviseCommand, GivesABudgetFromFigures) {
  const test::TempDir folder;
  const process::Result result =
      run_advise({"--bytes-in", "1400000000", "--bytes-out", "350000000", "--ops", "7000000000", "--cpu-ms", "2569",
                  "--total-ms", "2949", "--board", "u200", "--json", "--report", folder / "page.html"});
  ASSERT_TRUE(result.ok()) << result.errors;
  const auto budget = nlohmann::json::parse(result.output);
  EXPECT_NEAR(budget["ceiling"].get<double>(), 7.76, 0.01);
  EXPECT_EQ(budget["offload"], true);
  EXPECT_THAT(test::read_file(folder / "page.html"),
              testing::AllOf(testing::HasSubstr("Roofline"), testing::HasSubstr("Amdahl")));
}

TEST(AdviseCommand, RefusesWhatItCannotJudge) {
  for (const auto& arguments : std::vector<std::vector<std::string>>{
           {},
           {"--bytes-in", "1"},
           {"a.c", "--cpu-ms", "1"},
           {"no-such-file.c"},
           {"--program", "/bin/true"},
           {"--bytes-in", "1", "--bytes-out", "1", "--cpu-ms", "2", "--total-ms", "1"}}) {
    const process::Result result = run_advise(arguments);
    EXPECT_EQ(result.exit_code, 2) << result.errors;
    EXPECT_EQ(result.output, "");
  }
}

TEST(AdviseCommand, StudiesAProjectsOwnBuild) {
  SKIP_WITHOUT_CLANG();
  const test::TempDir folder;
  folder.write("a b/ballast.c", kBallast);
  folder.write("a b/kernel.c", "void scale(float* x, int n) { for (int i = 0; i < n; ++i) x[i] *= FACTOR; }");
  folder.write("a b/main.c", R"(#include <stdio.h>
#include <string.h>
void scale(float*, int); int foreign(void); float x[4096];
int main(int argc, char** argv) { int n; if (strcmp(argv[1], "--json") || scanf("%d", &n) != 1) return 1; scale(x, n + foreign()); })");
  folder.write("a b/foreign.c", "int foreign(void) { return 24; }");
  const std::string compiler = kBuild / "starling-cc";
  for (process::Command step : std::vector<process::Command>{
           {compiler, {"-c", "-DFACTOR=3", "-flto", "kernel.c", "ballast.c"}},
           {"ar", {"rcs", "libkernel.a", "kernel.o"}},
           {"cc", {"-c", "foreign.c"}},
           {compiler, {"-s", "-oapp", "main.c", "ballast.o", "foreign.o", "-L.", "-lkernel"}}}) {
    step.folder = folder / "a b";
    const process::Result result = process::run(step);
    ASSERT_TRUE(result.ok()) << result.errors;
  }
  const process::Result result = run_advise({"--program", folder / "a b/app", "--input", folder.write("input", "1000"),
                                             "--min-share", "0", "--json", "--", "--json"});
  ASSERT_TRUE(result.ok()) << result.errors;
  const auto regions = nlohmann::json::parse(result.output)["regions"];
  const auto scale =
      std::find_if(regions.begin(), regions.end(), [](const auto& entry) { return entry["name"] == "scale"; });
  ASSERT_NE(scale, regions.end());
  EXPECT_EQ((*scale)["ops"], 1024);
  EXPECT_EQ((*scale)["bytes_in"], 4096);
  EXPECT_EQ((*scale)["blockers"], nlohmann::json::array());
  for (const char* key : {"time_share", "bytes_out", "speedup", "offload"}) EXPECT_TRUE(scale->contains(key)) << key;
}

}  // namespace
}  // namespace starling::advise
