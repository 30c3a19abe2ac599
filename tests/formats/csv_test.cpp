#include "host/formats/csv.hpp"

#include "tests/formats/checks.hpp"

namespace starling::test {
namespace {

using formats::csv_cell;

TEST(CsvCell, QuotesOnlyWhereNeeded) {
  EXPECT_EQ(csv_cell("notes/a-b.txt"), "notes/a-b.txt");
  EXPECT_EQ(csv_cell(""), "");
  EXPECT_EQ(csv_cell("a,\"b\""), R"("a,""b""")");
  EXPECT_EQ(csv_cell(" a"), "\" a\"");
}

TEST(CsvCell, DisarmsFormulas) {
  for (const std::string text : {"=1+1", "+1", "-1", "@SUM(A1)"}) EXPECT_EQ(csv_cell(text), "'" + text);
  EXPECT_EQ(csv_cell("=A(1,2)"), "\"'=A(1,2)\"");
}

TEST(CsvCell, ParsesBackAsOneCell) {
  EXPECT_TRUE(rc::check([] {
    const auto text = "a" + *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a,;\"\r\n\t =")));
    std::vector<std::string> cells;
    RC_ASSERT(formats::parse_csv_row(csv_cell(text) + ",z", ',', cells));
    RC_ASSERT(cells == (std::vector<std::string>{text, "z"}));
  }));
}

}  // namespace
}  // namespace starling::test
