#include "host/formats/table_reader.hpp"

#include "host/formats/csv.hpp"
#include "tests/formats/checks.hpp"
#include "tests/support/files.hpp"

namespace starling::test {
namespace {

using formats::TableReader;
using Rows = std::vector<std::pair<std::string, std::uint64_t>>;

Rows rows_of(std::string_view bytes) {
  TableReader table(TempDir().write("t.csv", bytes));
  Rows rows;
  if (!table.read_header({{"file_name", "count"}})) return rows;
  while (table.next_row()) {
    rows.emplace_back(table.text(table.column("file_name")), table.whole_number(table.column("count")));
  }
  return rows;
}

std::uint64_t number_in(const std::string& cell) { return rows_of("file_name;count\na;" + cell).at(0).second; }

TEST(TableReader, ReadsFilesAsPeopleSaveThem) {
  for (const char* bytes : {
           "file_name,count\na,1\nb c,20\n",
           "\xEF\xBB\xBF\x66ile_name,count\r\na,1\r\nb c,20",
           "file_name;count\ra;1\rb c;20\r",
           "File Name\tCOUNT\na\t1\nb c\t20\n",
           "\"file_name\",\"count\"\n\"a\",\"1\"\n \"b c\" , \" 20\"\n",
           " file_name , count \n a ,\t1\xC2\xA0\n b c , 20 \n",
           ",count,note,file_name\n0,1,\"x,\ny\",a\n1,20,,b c\n",
           "sep=;\nCounts, by \"file\";\n\n;\nfile_name;count;\n\na;1;\n;;\n  \nb c;20,0;\n",
           "# file_name,count\na,1.000000e+00\nb c,2E1\n",
       }) {
    EXPECT_EQ(rows_of(bytes), (Rows{{"a", 1}, {"b c", 20}})) << bytes;
  }
}

TEST(TableReader, AnEmptyFileHasNoRows) {
  for (const char* bytes : {"", "\n \n,,\n", "file_name,count"}) EXPECT_EQ(rows_of(bytes), Rows{});
}

TEST(TableReader, ReadsWholeNumbersExactly) {
  EXPECT_EQ(number_in("18446744073709551615"), UINT64_MAX);
  EXPECT_EQ(number_in("1.8446744073709551614e19"), UINT64_MAX - 1);
  EXPECT_EQ(number_in("+0000000000000000000000007"), 7U);
  EXPECT_EQ(number_in("1.234e3"), 1234U);
  EXPECT_EQ(number_in("-0.0"), 0U);
}

TEST(TableReader, NeverGuessesANumber) {
  const std::vector<std::pair<std::string, std::string>> cases = {{"1.234", "thousands separator"},
                                                                  {"1,000", "thousands separator"},
                                                                  {"1,5", "not a whole number"},
                                                                  {"1.25e1", "not a whole number"},
                                                                  {"1e-1", "not a whole number"},
                                                                  {"1 000", "plain digits"},
                                                                  {"1,000,000", "plain digits"},
                                                                  {"0x10", "plain digits"},
                                                                  {"-1", "negative"},
                                                                  {"NaN", "not a number"},
                                                                  {"", "empty"},
                                                                  {"18446744073709551616", "above the limit"},
                                                                  {"1e30", "above the limit"}};
  for (const auto& entry : cases) EXPECT_THAT([&] { number_in(entry.first); }, refuses_with(entry.second));
}

TEST(TableReader, NamesThePlaceAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"title\nfile_name,count\n\"a\nb\",1\n\nc,x\n", "t.csv: line 6, column 2 (count): \"x\" is not a number"},
      {"file_name,count,\na,1,5\n", "line 2, column 3: the row has 3 cells and the header 2"},
      {"file_name,count\na\n", "line 2, column 2 (count): the cell is empty"},
      {"file_name,count\n\"a,1\nb,2\n", "line 2: a quote is never closed"},
      {"file_name,count\na,\"1\"2\n", "line 2, column 2 (count): a quote is out of place"},
      {"file_name,count,Count\n", "column 3 (Count): the header has this column twice"},
      {"a,1\n", "no header row with the columns \"file_name,count\""}};
  for (const auto& entry : cases) EXPECT_THAT([&] { rows_of(entry.first); }, refuses_with(entry.second));
}

TEST(TableReader, FindsTheFirstRowOfATableWithoutAHeader) {
  TableReader table(TempDir().write("m.csv", "Matrix A\n1,5;2,5\n3;4\n"));
  ASSERT_TRUE(table.find_row([](const TableReader& row) { return row.size() > 1; }));
  EXPECT_EQ(table.text(1), "2,5");
  ASSERT_TRUE(table.next_row());
  EXPECT_EQ(table.whole_number(1), 4U);
}

TEST(TableReader, ReadsBackWhatWasWritten) {
  EXPECT_TRUE(rc::check([] {
    const std::string separator = *rc::gen::element<std::string>(",", ";", "\t");
    std::string bytes = "count" + separator + "file_name\n";
    Rows rows(pick(0, 8));
    for (auto& [name, count] : rows) {
      name = "1" + *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a7,;\"\n\t "))) + "2";
      count = *rc::gen::arbitrary<std::uint64_t>();
      bytes += std::to_string(count) + separator + formats::csv_cell(name) + "\n";
    }
    RC_ASSERT(rows_of(bytes) == rows);
  }));
}

}  // namespace
}  // namespace starling::test
