#include "host/formats/matrix_file.hpp"

#include "host/formats/npy.hpp"
#include "starling/gemm.hpp"
#include "tests/formats/checks.hpp"
#include "tests/support/files.hpp"

namespace starling::formats {
namespace {

std::string matrix_text(const MatrixView& matrix) {
  std::string text;
  write_csv_matrix(matrix, ',', [&](std::string_view part) { text += part; });
  return text;
}

std::string reread(std::string_view bytes, const char* name = "m.txt") {
  const test::TempDir folder;
  return matrix_text(read_matrices(folder.write(name, bytes)).back().matrix.view());
}

void expect_matrices_refused(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& entry : cases)
    EXPECT_THAT([&] { reread(entry.first); }, test::refuses_with(entry.second)) << entry.first;
}

TEST(MatrixCsv, ReadsATableHoweverItWasSaved) {
  for (const char* text : {
           "1.5,-2\n3,4",
           "\uFEFF1.5,-2\r\n\r\n3,+4\r\n,\r\n",
           "1,5;-2\n3;4\n",
           "1.5\t-2\n3\t4e0\n",
           "# numpy.savetxt, 2 by 2\n1.500e+00 -2.000e+00\n  3.000e+00  4.000e+00\n# end\n",
           "Weights of layer 3\n\nx,y\n\"1.5\",\"-2\"\n3,4\n",
           ",0,1\n0,1.5,-2\n1,3,4\n",
           "\"\",\"V1\",\"V2\"\n\"1\",1.5,-2\n\"2\",3,4\n",
           "name,x,y\nfirst,1.5,-2\nsecond,3,4\n",
           ",,\n,1.5,-2\n,3,4\n",
           ",x,y\n,1.5,-2\n,3,4\n",
           ",,,Title\n1.5,-2\n3,4\n",
       }) {
    EXPECT_EQ(reread(text), "1.5,-2.0\n3.0,4.0\n") << text;
  }
}

TEST(MatrixCsv, KeepsIntegersExact) {
  EXPECT_EQ(reread("9223372036854775807,-9223372036854775808"), "9223372036854775807,-9223372036854775808\n");
  EXPECT_EQ(reread("9223372036854775808,0.5"), "9.223372036854776e+18,0.5\n");
  EXPECT_EQ(reread("-NaN,-Inf,1.234"), "nan,-inf,1.234\n");
}

TEST(MatrixCsv, RefusesWhatItCouldMisread) {
  expect_matrices_refused({
      {"", "no row of numbers"},
      {"1,2\n3\n", "line 2, column 2: the row has 1 cells, and that on line 1 has 2"},
      {"1,2\n3,4,5\n", "line 2, column 3"},
      {"1,,2\n3,4,5\n", "line 1, column 2: the cell is empty"},
      {",2,3\n4,5,6\n", "line 2, column 1"},
      {"1,x\n3,4\n", "line 1, column 2: \"x\" is not a number"},
      {"1,x,y\n3,4,5\n", "line 1, column 2: \"x\" is not a number"},
      {"NA,NA\n3,4\n", "\"NA\" is not a number"},
      {"a,b\nx,2\n3,4\n", "line 3, column 1"},
      {"1,234;5\n", "line 1, column 1: \"1,234\" may have decimals or a thousands separator"},
      {"1.234;5\n", "thousands separator"},
      {"1.5;2,5\n", "both points and commas"},
      {",0,1\n,1,0\n", "the header that pandas writes"},
      {"0,1,2\n0.5,1,2\n", "the header that pandas writes"},
      {"#DIV/0!,2\n3,4\n", "line 1, column 1"},
      {"1,2\n#REF!,4\n", "line 2, column 1"},
      {"1e999\n", "outside the range"},
      {"9223372036854775808\n", "does not fit in 64 bits"},
  });
}

TEST(MatrixMarket, ReadsEachLayoutAndSymmetry) {
  const std::string banner = "%%MatrixMarket matrix ";
  EXPECT_EQ(reread(banner + "array real general\n% note\n\n2 3\n1\n2\n3\n4\n5\n6\n"), "1.0,3.0,5.0\n2.0,4.0,6.0\n");
  EXPECT_EQ(reread(banner + "array integer symmetric\n2 2\n1\n2\n3\n"), "1,2\n2,3\n");
  EXPECT_EQ(reread(banner + "array integer skew-symmetric\n3 3\n1\n2\n3\n"), "0,-1,-2\n1,0,-3\n2,3,0\n");
  EXPECT_EQ(reread(banner + "Coordinate Integer General\r\n2 2 3\r\n1 2 5\r\n2 1 -1\r\n1 2 1\r\n"), "0,6\n-1,0\n");
  EXPECT_EQ(reread(banner + "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n"), "1,1\n1,0\n");
}

TEST(MatrixMarket, RefusesBrokenFiles) {
  const std::string sparse = "%%MatrixMarket matrix coordinate real ";
  expect_matrices_refused({
      {sparse + "general\n2 2 2\n1 1 1\n", "truncated: it has 1 of 2 entries"},
      {sparse + "general\n2 2 1\n1 1 1\n2 2 1\n", "more than the 1 entries"},
      {sparse + "general\n2 2 1\n0 1 1\n", "line 3: \"0\" is not a whole number from 1 to 2"},
      {sparse + "general\n2 2 1\n1 1\n", "ROW COLUMN VALUE"},
      {sparse + "general\n1000000 1000000 0\n", "past the limit"},
      {sparse + "symmetric\n2 2 2\n1 2 1\n2 1 1\n", "only one triangle"},
      {sparse + "symmetric\n2 3 0\n", "must be square"},
      {"%%MatrixMarket matrix array complex general\n", "\"complex\""},
  });
}

TEST(MatrixMachSuite, ReadsSquareSections) {
  EXPECT_EQ(reread("%%\n1\n%%\n0.5\n2\n3\n4\n"), "0.5,2.0\n3.0,4.0\n");
  expect_matrices_refused({{"%%\n1\n%%\n1\n2\n3\n", "section 2: its 3 numbers make no square matrix"}});
}

TEST(MatrixNpy, ReadsEitherOrderAndEndianness) {
  using namespace std::string_literals;
  NpyHeader header{NpyHeader::Kind::signed_integer, 2, std::endian::big, true, {2, 1, 2}};
  EXPECT_EQ(reread(encode_npy_header(header) + "\0\1\0\2\1\0\xFF\xFF"s), "1,256\n\n2,-1\n");
  header = {NpyHeader::Kind::floating, 2, std::endian::little, false, {4}};
  EXPECT_EQ(reread(encode_npy_header(header) + "\0\x3C\0\xC1\1\0\0\x7C"s), "1.0,-2.5,5.9604645e-08,inf\n");
  expect_matrices_refused({{encode_npy_header(header) + "abc", "truncated"},
                           {encode_npy_header({.item_bytes = 1, .shape = {1, 1, 1, 1}}) + "a", "4 dimensions"}});
}

TEST(MatrixFile, ReadsBackWhatItWrites) {
  const test::TempDir folder;
  for (const Element type : {Element::int8, Element::int64, Element::float32, Element::float64}) {
    const Matrix matrix = random_matrix(type, 3, 5, 1, 1);
    for (const char* name : {"m.npy", "m.MTX", "m.csv", "m.tsv"}) {
      MatrixWriter(folder / name, 1).commit(matrix, {3, 5});
      EXPECT_EQ(matrix_text(read_matrices(folder / name).at(0).matrix.view()), matrix_text(matrix.view())) << name;
    }
  }
}

}  // namespace
}  // namespace starling::formats
