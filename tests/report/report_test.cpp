#include "host/report/report.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

namespace starling::report {
namespace {

std::string render(void (*write)(const Report&, std::ostream&), const Report& report) {
  std::ostringstream out;
  write(report, out);
  return out.str();
}

Report sample() {
  Report report;
  Group& run = report.section("Run");
  run.add("words", "Words", 1234567U).add("ms", "Modelled time", 147.256, "ms").add("fits", "Fits", std::nullopt, "%");
  run.add("cycles", "", -5).add("", "Verified", true).note("Clocks are assumed.");
  run.group("cpu", "CPU").add("ms", "Time", 2949.4, "ms");
  report.section("Hidden").array("scores", {0, UINT64_MAX});
  report.section("Best")
      .table("top", "", {{"", "Rank"}, {"doc", "Document"}, {"size", "Size", "kB"}, {"index", ""}})
      .row({1, "café", 12000, 7})
      .row({2, "a longer name", -3, 0});
  return report;
}

TEST(Report, AlignsText) {
  EXPECT_EQ(render(write_text, sample()), R"(Run
  Words          1,234,567
  Modelled time  147.3 ms
  Fits           -
  Verified       yes
  Clocks are assumed.
  CPU
    Time  2,949 ms

Best
  Rank  Document       Size (kB)
     1  café              12,000
     2  a longer name         -3
)");
}

TEST(Report, IsOneExactJsonObject) {
  EXPECT_EQ(render(write_json, sample()),
            R"({"words":1234567,"ms":147.256,"fits":null,"cycles":-5,"cpu":{"ms":2949.4},)"
            R"("scores":[0,18446744073709551615],"top":[{"doc":"café","size":12000,"index":7},)"
            R"({"doc":"a longer name","size":-3,"index":0}],"notes":["Clocks are assumed."]})"
            "\n");
  EXPECT_EQ(render(write_json, Report()), "{}\n");
}

TEST(Report, WritesALongArrayWhole) {
  std::vector<std::uint64_t> values;
  std::string expected = R"({"hashes":[)";
  for (std::uint64_t i = 0; i < 20'000; ++i) expected += std::to_string(values.emplace_back(~i)) + ',';
  expected.back() = ']';
  Report report;
  report.section("").array("hashes", values);
  EXPECT_EQ(render(write_json, report), expected + "}\n");
}

TEST(Report, KeepsHostileNamesAsText) {
  Report report;
  report.section("").add("name", "Name", "\"\n\x1b\xff").add("rate", "Rate", NAN, "GB/s");
  report.section("").table("", "Files", {{"", "File"}}).row({"\xff"});
  EXPECT_EQ(render(write_json, report), "{\"name\":\"\\\"\\n\\u001b\xEF\xBF\xBD\",\"rate\":null}\n");
  EXPECT_EQ(render(write_text, report), "Name  \"\\x0a\\x1b\xff\nRate  -\n\nFiles\n  File\n  \xff\n");
}

TEST(Report, AListIsAnArrayOfObjects) {
  Report report;
  Group& items = report.section("").list("items", "Items");
  items.group("", "First").add("n", "N", 1).list("none", "");
  items.group("", "").add("n", "N", 2);
  EXPECT_EQ(render(write_json, report), R"({"items":[{"n":1,"none":[]},{"n":2}]})"
                                        "\n");
  EXPECT_EQ(render(write_text, report), "Items\n  First\n    N  1\n");
}

TEST(Report, RefusesMisuse) {
  Report report;
  report.section("A").add("key", "", 1);
  report.section("B").add("key", "", 2);
  EXPECT_THROW(render(write_json, report), std::logic_error);
  EXPECT_THROW(report.section("").table("t", "", {{"a", "A"}}).row({1, 2}), std::logic_error);
}

}  // namespace
}  // namespace starling::report
