#include <fmt/format.h>

#include "tests/estimate/helpers.hpp"

namespace starling::estimate {
namespace {

using Model = WithSlang;

std::string ram(int width, int depth, std::string_view attribute = "",
                std::string_view read = "always @(posedge clk) q <=") {
  return fmt::format("{} logic [{}:0] m [{}]; always @(posedge clk) if (en) m[a] <= {{c, c}}; {} m[b];", attribute,
                     width - 1, depth, read);
}

TEST_F(Model, BlockRamFollowsVivadosPublishedCases) {
  EXPECT_EQ(cells_of(ram(36, 40 * 1024)).bram18, 2 * 72);
  EXPECT_EQ(cells_of(ram(3, 1146880)).bram18, 2 * 192);
  EXPECT_EQ(cells_of(ram(16, 76800)).bram18, 2 * 48);
  EXPECT_EQ(cells_of(ram(36, 512)).bram18, 1);
  EXPECT_EQ(cells_of(ram(36, 512)).ffs, 0);
}

TEST_F(Model, DeepBlockRamGrowsInStepsOf32K) {
  EXPECT_EQ(cells_of(ram(1, 640 * 480)).bram18, 2 * 10);
  EXPECT_EQ(cells_of(ram(24, 115200)).bram18, 2 * 96);
}

TEST_F(Model, SmallMemoriesMoveToLutsWhenThePartsBlockRamRunsOut) {
  const std::string small = "logic [7:0] s [256]; always @(posedge clk) begin s[a] <= c; q[127:120] <= s[b]; end";
  Sources sources = sources_of(with_ports(ram(5, 32768, "", "always @(posedge clk) q[4:0] <=") + small));
  EXPECT_EQ(estimate_rtl(sources).cells.bram18, 11);
  sources.part = "xc7s6";
  const Estimate estimate = estimate_rtl(sources);
  EXPECT_EQ(estimate.cells.bram18, 10);
  EXPECT_EQ(estimate.cells.ram_luts, 48);
  EXPECT_THAT(text_of(estimate.hints), HasSubstr("'s' (256 x 8) takes about 60 LUTs, because the part's block RAM"));
}

TEST_F(Model, ARamThatIsNeverWrittenIsJudgedByItsDeclaredWidth) {
  EXPECT_EQ(cells_of("logic [3:0] m [576]; initial foreach (m[i]) m[i] = i % 7; wire never = 0;"
                     "always @(posedge clk) begin if (never) m[a] <= c; q <= m[a][2:0]; end")
                .bram18,
            1);
}

TEST_F(Model, ARomMayHaveAPlainRegisterOnItsAddress) {
  const std::string rom = "logic [15:0] m [256]; initial foreach (m[i]) m[i] = i * i * 77;";
  EXPECT_EQ(cells_of(rom + "logic [7:0] r; always @(posedge clk) r <= a; assign q = m[r];").bram18, 1);
  EXPECT_EQ(cells_of(rom + "logic [7:0] r = 0; always @(posedge clk) r <= a; assign q = m[r];").bram18, 0);
  EXPECT_EQ(cells_of(rom + "logic [7:0] r; always @(posedge clk) r <= rst ? 0 : a; assign q = m[r];").bram18, 0);
  EXPECT_EQ(cells_of(rom + "always @(posedge clk, posedge rst) q <= rst ? 0 : m[a];").bram18, 0);
  EXPECT_EQ(cells_of(rom + "assign q = m[a];").bram18, 0);
}

TEST_F(Model, AnAddressRegisterInAnotherModuleGivesNoBlockRam) {
  const std::string rom =
      "module rom(input [7:0] a, output [15:0] q); logic [15:0] m [256]; initial foreach (m[i]) m[i] = i * i * 77;"
      "assign q = m[a]; endmodule\n";
  EXPECT_EQ(of(rom + with_ports("logic [7:0] r; always @(posedge clk) r <= a; rom u(r, q[15:0]);")).cells.bram18, 0);
}

TEST_F(Model, AnOddReaderOfARomGetsADoubleWidthBlock) {
  EXPECT_EQ(cells_of("logic [31:0] m [512]; initial foreach (m[i]) m[i] = (i + 3) * 32'h9e3779b1;"
                     "always @(posedge clk) q <= {m[a], m[b], m[c]};")
                .bram18,
            3);
}

TEST_F(Model, AnArrayOfNetsIsARomOnlyIfEveryWordIsConstant) {
  const auto table = [&](const char* word) {
    return cells_of(fmt::format(
        "wire [15:0] t [256]; for (genvar i = 0; i < 256; i++) assign t[i] = {}; always @(posedge clk) q <= t[a];",
        word));
  };
  EXPECT_EQ(table("i * i * 77").bram18, 1);
  EXPECT_EQ(table("i == 9 ? b : i * i * 77").bram18, 0);
  EXPECT_EQ(table("i == 9 ? b : i * i * 77").ffs, 16);
}

TEST_F(Model, ACaseOnAWideSelectorIsARomOfTheBitsThatVary) {
  std::string arms;
  for (int i = 0; i < 512; ++i) arms += fmt::format("{}: q = {};", 0xe0000 + i, i * i % 251);
  EXPECT_EQ(
      cells_of("logic [23:0] r; always @(posedge clk) r <= a; always_comb case (r) default: q = 0;" + arms + "endcase")
          .bram18,
      1);
}

TEST_F(Model, ASinglePortRamInLutsIsNotRoundedUpTo256Words) {
  EXPECT_EQ(cells_of("logic [31:0] m [301]; always @(posedge clk) if (en) m[a] <= c; assign q = m[a];").ram_luts,
            128 + 64);
}

TEST_F(Model, ARegisterFileWithAFixedReadIsFlipFlops) {
  const auto file = [&](int depth) { return cells_of(ram(8, depth, "", "assign q[15:8] = m[31]; assign q[7:0] =")); };
  EXPECT_EQ(file(32).ffs, 32 * 8);
  EXPECT_EQ(file(256).ffs, 0);
}

TEST_F(Model, RamStyleIsHonoured) {
  EXPECT_EQ(cells_of(ram(6, 32)).ram_luts, 4);
  EXPECT_EQ(cells_of(ram(6, 32, "(* ram_style = \"block\" *)")).bram18, 1);
  EXPECT_EQ(cells_of(ram(6, 32, "(* ram_style = \"registers\" *)")).ffs, 6 * 33);
  EXPECT_EQ(cells_of(ram(36, 512, "(* RAM_STYLE = \"Distributed\" *)")).ram_luts, 384);
}

TEST_F(Model, ARamIsJudgedByItsDeclaredWidth) {
  const std::string write = " m [160]; always @(posedge clk) begin if (en) m[a] <= c; q <= m[b][7:0]; end";
  EXPECT_EQ(cells_of("logic [31:0]" + write).bram18, 1);
  EXPECT_EQ(cells_of("logic [7:0]" + write).bram18, 0);
}

TEST_F(Model, RomStyleIsHonoured) {
  const std::string rom =
      "logic [15:0] m [256]; initial foreach (m[i]) m[i] = i * i * 77; always @(posedge clk) q <= m[a];";
  EXPECT_EQ(cells_of(rom).bram18, 1);
  EXPECT_EQ(cells_of("(* rom_style = \"distributed\" *)" + rom).bram18, 0);
}

TEST_F(Model, BadMemoriesGetAHint) {
  EXPECT_THAT(text_of(of_body(ram(32, 1024, "", "assign q =")).hints),
              HasSubstr("2: 'm' (1024 x 32) has an unclocked read"));
  EXPECT_THAT(text_of(of_body(ram(32, 4100)).hints), HasSubstr("is built 8192 deep"));
  const char* lanes =
      "logic [31:0] m [1024]; always @(posedge clk) begin q <= m[b]; for (int i = 0; i < 32; i++) if (c[i + 32]) "
      "m[a][i] <= c[i]; end";
  EXPECT_THAT(text_of(of_body(lanes).hints), HasSubstr("not whole bytes"));
}

TEST_F(Model, AVeryDeepMemoryIsNeverExpanded) {
  EXPECT_EQ(cells_of(ram(1, 1 << 30) + "initial for (int i = 0; i < 2 ** 30; i++) m[i] = 0;").bram18, 1 << 16);
}

TEST_F(Model, ASparseRomStaysInLuts) {
  const auto blocks = [&](int words) {
    return cells_of(fmt::format("logic [31:0] m [1024]; initial for (int i = 0; i < {}; i++) m[i] = (i + 3) * "
                                "32'h9e3779b1; always @(posedge clk) q <= m[a];",
                                words))
        .bram18;
  };
  EXPECT_EQ(blocks(160), 0);
  EXPECT_EQ(blocks(230), 2);
}

TEST_F(Model, ACaseWithGapsTakesASecondRomForItsLatches) {
  std::string arms;
  for (int i = 0; i < 1500; ++i) arms += fmt::format("{}: q = {};", i, i * i % 251);
  const std::string start = "logic [10:0] r; always @(posedge clk) r <= a; always @* case (r)" + arms;
  EXPECT_EQ(cells_of(start + "default: q = 0; endcase").bram18, 1);
  EXPECT_EQ(cells_of(start + "endcase").bram18, 2);
}

TEST_F(Model, ARomKeepsItsColumnsOfZeros) {
  EXPECT_EQ(cells_of("logic [11:0] m [4096]; initial for (int i = 0; i < 1000; i++) m[i] = i % 509;"
                     "always @(posedge clk) q <= m[a];")
                .bram18,
            3);
}

TEST_F(Model, TwoInstancesOfARomShareItsBlock) {
  const std::string rom =
      "module rom(input clk, input [7:0] a, output logic [7:0] q); logic [7:0] m [256];"
      "initial foreach (m[i]) m[i] = i * i / 7; always @(posedge clk) q <= m[a]; endmodule\n";
  EXPECT_EQ(of(rom + with_ports("rom u[5] (clk, a[39:0], q[39:0]);")).cells.bram18, 3);
}

TEST_F(Model, TwoInstancesOfARomWithBlankBlocksCostWhatOneDoes) {
  const std::string rom =
      "module rom(input clk, input [16:0] a, output logic [3:0] q); (* rom_style = \"block\" *) logic [3:0] m [98304];"
      "initial m[5] = 15; always @(posedge clk) q <= m[a]; endmodule\n";
  EXPECT_EQ(of(rom + with_ports("rom u(clk, a[16:0], q[3:0]);")).cells.bram18, 16);
  EXPECT_EQ(of(rom + with_ports("rom u[2] (clk, a[33:0], q[7:0]);")).cells.bram18, 16);
}

TEST_F(Model, ANarrowBlockOfZerosIsRemoved) {
  const auto blocks = [&](const char* written) {
    return cells_of(fmt::format("logic [3:0] m [76800]; initial begin m[0] = 15; m[70000] = 1; end "
                                "always @(posedge clk) begin if (en) m[a] <= {}; q <= m[a]; end",
                                written))
        .bram18;
  };
  EXPECT_EQ(blocks("c"), 2 * 12);
  EXPECT_EQ(blocks("0"), 2 * (12 - 3));
}

TEST_F(Model, ARamThatSavesPowerIsReadThroughMultiplexers) {
  const Cells cells = cells_of(ram(32, 16384, "(* ram_decomp = \"power\" *)"));
  EXPECT_EQ(cells.bram18, 32);
  EXPECT_GE(cells.fixed_luts, 32 * 4);
  EXPECT_EQ(cells_of(ram(32, 16384)).fixed_luts, 0);
}

TEST_F(Model, AnAsynchronousResetInItsProcessMakesARamFlipFlops) {
  const Estimate estimate = of_body(
      "logic [7:0] m [256]; always @(posedge clk, posedge rst) if (rst) q <= 0; else if (en) m[a] <= c; else q <= "
      "m[a];");
  EXPECT_EQ(estimate.cells.ffs, 257 * 8);
  EXPECT_THAT(text_of(estimate.hints), HasSubstr("written in a process with an asynchronous reset"));
}

TEST_F(Model, EqualColumnsOfARomShareTheirLuts) {
  const auto luts = [&](int copies) {
    return cells_of(fmt::format("logic [7:0] m [1024]; initial foreach (m[i]) m[i] = {{{}{{1'(i * i / 77)}}}};"
                                "assign q = m[a];",
                                copies))
        .fixed_luts;
  };
  EXPECT_GT(luts(1), 8);
  EXPECT_EQ(luts(8), luts(1));
}

TEST_F(Model, TheAddressRegisterOfALargeRamInLutsIsCopied) {
  EXPECT_EQ(cells_of("logic [11:0] r; logic [31:0] m [4096]; assign q = m[r];"
                     "always @(posedge clk) begin r <= rst ? 0 : a; if (en) m[r] <= c; end")
                .ffs,
            12 + 8 * 2048 / 128);
}

}  // namespace
}  // namespace starling::estimate
