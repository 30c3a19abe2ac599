#include "tests/estimate/helpers.hpp"

namespace starling::estimate {
namespace {

using testing::ElementsAre;
using testing::EndsWith;

TEST(Sources, AListHoldsFilesAndOptions) {
  const test::TempDir folder;
  for (const char* name : {"a.v", "b c.sv", "sub/d.v"}) folder.write(name, "");
  folder.write("sub/more.f", "d.v -G N=2");
  Sources sources;
  sources.add(folder.write(
      "all.f", "\xef\xbb\xbf# files\r\na.v // first\r\n\r\n b c.sv\r\n+define+A+B=1 -DC\r\n-f sub\\more.f"));
  EXPECT_THAT(sources.files, ElementsAre(EndsWith("a.v"), EndsWith("b c.sv"), EndsWith("sub/d.v")));
  EXPECT_THAT(sources.defines, ElementsAre("A", "B=1", "C"));
  EXPECT_THAT(sources.parameters, ElementsAre("N=2"));
  EXPECT_THAT(refusal_of([&] { sources.add(folder.write("bad.f", "a.v\nlost.v")); }),
              testing::AllOf(HasSubstr("2"), HasSubstr("lost.v")));
  EXPECT_THAT(refusal_of([&] { sources.add(folder.write("loop.f", "-f loop.f")); }), HasSubstr("nested"));
}

TEST(Sources, AProjectGivesItsEnabledDesignFilesTopAndPart) {
  const test::TempDir folder;
  for (const char* name : {"p.srcs/a.v", "moved/rtl/b.v", "off.v", "bench.v"}) folder.write(name, "");
  Sources sources;
  sources.add(
      folder.write("p.xpr", R"(<Project><Configuration><Option Name="Part" Val="xc7s50csga324-1"/></Configuration>
    <FileSets><FileSet Type="DesignSrcs"><File Path="$PSRCDIR/a.v"/><File Path="D:/work/rtl/b.v"/>
    <File Path="$PPRDIR/c.vhd"/>
    <File Path="$PPRDIR/off.v"><FileInfo><Attr Name="UserDisabled" Val="1"/></FileInfo></File>
    <Config><Option Name="TopModule" Val="a"/></Config></FileSet>
    <FileSet Type="SimulationSrcs"><File Path="$PPRDIR/bench.v"/></FileSet></FileSets></Project>)"));
  EXPECT_THAT(sources.files, ElementsAre(EndsWith("p.srcs/a.v"), EndsWith("moved/rtl/b.v")));
  EXPECT_THAT(sources.foreign_files, ElementsAre(EndsWith("c.vhd")));
  EXPECT_EQ(sources.top, "a");
  EXPECT_EQ(sources.part, "xc7s50csga324-1");
}

TEST(Sources, AProjectFindsTheFilesThatMovedBesideIt) {
  const test::TempDir folder;
  for (const char* name : {"lab1/src/a.v", "lab2/src/a.v"}) folder.write(name, "");
  Sources sources;
  sources.add(folder.write("lab3/p.xpr", R"(<Project><FileSets><FileSet Type="DesignSrcs">
    <File Path="C:/Users/x/labs/lab2/src/a.v"/>
    <File Path="C:/Users/x/labs/lab2/src/lost.v"/>
    </FileSet></FileSets></Project>)"));
  EXPECT_THAT(sources.files, ElementsAre(EndsWith("lab2/src/a.v")));
}

TEST(Sheet, AddsBlocksAndAMargin) {
  const test::TempDir folder;
  const Cells cells =
      estimate_sheet(folder.write("s.toml",
                                  "margin_percent = 50\n[[block]]\ncount = 2\nregisters = 100\n"
                                  "memories = [{width = 36, depth = 1024}]\nmultipliers = [{a = 32, b = 32}]"))
          .estimate.cells;
  EXPECT_EQ(cells.ffs, 300);
  EXPECT_EQ(cells.bram18, 6);
  EXPECT_EQ(cells.dsps, 12);
}

TEST(Sheet, NamesThePlaceOfAMistake) {
  const test::TempDir folder;
  const auto refusal = [&](const char* text) {
    return refusal_of([&] { return estimate_sheet(folder.write("s.toml", text)); });
  };
  EXPECT_THAT(refusal("[[block]]\nregister = 1"), HasSubstr("s.toml:2:1: unknown key 'register'"));
  EXPECT_THAT(refusal("[[block]]\nregisters = -1"), HasSubstr("s.toml:2:13"));
  EXPECT_THAT(refusal("[[block]]\nmemories = [{width = 8}]"), HasSubstr("'depth' is missing"));
  EXPECT_THAT(refusal("[[block]]\nlike = 'can'"), HasSubstr("fifo, i2c, spi, uart"));
}

using KnownBlock = WithSlang;

TEST_F(KnownBlock, ScalesByItsShare) {
  const Cells whole = estimate_rtl(known_block("I2C")).cells;
  EXPECT_EQ(whole.ffs, 39);
  EXPECT_EQ(estimate_sheet(folder.write("s.toml", "[[block]]\nlike = 'i2c'\npercent = 125")).estimate.cells.ffs,
            1.25 * whole.ffs);
}

}  // namespace
}  // namespace starling::estimate
