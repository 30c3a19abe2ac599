#include "host/regress/coverage.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"

namespace starling::test {
namespace {

class CoverageReport : public testing::Test {
 protected:
  std::string site(std::string_view page, int line, std::string_view name, int count, std::string_view lines = "") {
    return fmt::format("C '\1f\2{}\1l\2{}\1n\2{}\1page\2{}\1o\2{}\1S\2{}' {}\n", source_.string(), line, 1, page, name,
                       lines, count);
  }

  void add_trial(const std::string& counts) { regress::add_counts(folder_.write("counts", counts), coverage_); }

  nlohmann::json judge(const std::string& plan = "") {
    report::Report report;
    const auto file = folder_.write("plan.csv", "kind,file,match,text\n" + plan);
    regress::describe_coverage(coverage_, regress::read_coverage_plan(file), true, report);
    std::stringstream text;
    report::write_json(report, text);
    return nlohmann::json::parse(text);
  }

  TempDir folder_;
  std::filesystem::path source_ = folder_.write("m.sv", "logic [3:0] a;\nif (x) begin\n  y <= 1;\nend\nif (rare) z;\n");
  regress::Coverage coverage_;
};

TEST_F(CoverageReport, TheTotalsAreInTheTextToo) {
  add_trial(site("v_toggle/m", 1, "a[0]", 2));
  report::Report report;
  regress::describe_coverage(coverage_, {}, false, report);
  std::stringstream text;
  report::write_text(report, text);
  EXPECT_NE(text.str().find("Toggles"), std::string::npos) << text.str();
}

TEST_F(CoverageReport, ABitMustRiseAndFallInOneTrial) {
  add_trial(site("v_toggle/m", 1, "a[0]", 2) + site("v_toggle/m", 1, "a[1]", 1));
  add_trial(site("v_toggle/m", 1, "a[0]", 0) + site("v_toggle/m", 1, "a[1]", 1));
  EXPECT_EQ(judge()["coverage"]["toggles"]["percent"], 50);
}

TEST_F(CoverageReport, InstancesMergeAndALineNeedsAllItsBranches) {
  add_trial(site("v_branch/m__A", 2, "if", 0, "2-3") + site("v_branch/m__B", 2, "if", 7, "2-3") +
            site("v_branch/m__A", 5, "if", 0, "5") + site("v_branch/m__A", 5, "else", 9));
  const nlohmann::json report = judge();
  EXPECT_EQ(report["coverage"]["lines"]["total"], 3);
  EXPECT_EQ(report["coverage"]["lines"]["missed"], 1);
  EXPECT_EQ(report["holes"].at(0)["source"], "if (rare) z;");
}

TEST_F(CoverageReport, WaiversTakeOnlyWhatTheyName) {
  add_trial(site("v_toggle/m", 1, "a[0]", 5) + site("v_toggle/m", 1, "a[1]", 0) + site("v_toggle/m", 1, "a[2]", 0) +
            site("v_line/m", 2, "block", 1, "2-3") + site("v_branch/m", 5, "if", 0, "5"));
  const nlohmann::json report = judge("toggle,m.sv,a[2:],too high\nLine,*.sv,(rare),never\nline,other.sv,(x),stale\n");
  EXPECT_EQ(report["coverage"]["toggles"]["percent"], 50);
  EXPECT_EQ(report["coverage"]["toggles"]["percent_without_waivers"], 33.33);
  EXPECT_EQ(report["coverage"]["lines"]["percent"], 100);
  EXPECT_EQ(report["coverage"]["waived_lines_percent"], 50);
  EXPECT_EQ(report["waivers"].at(2)["waived"], 0);
  EXPECT_THAT([&] { judge("line,m.sv,(rare),\n"); }, testing::ThrowsMessage<InputError>(testing::HasSubstr("empty")));
}

TEST_F(CoverageReport, CoversAndSignalsAreFunctionalPoints) {
  add_trial(site("v_user/m", 2, "queue_fills", 3) + site("v_toggle/m", 1, "a[0]", 0));
  EXPECT_EQ(judge("point,m.sv,a,a moves\n")["points"], nlohmann::json::parse(R"([
      {"name": "m.sv: a moves", "trials": 0}, {"name": "m.sv: queue_fills", "trials": 1}])"));
}

}  // namespace
}  // namespace starling::test
