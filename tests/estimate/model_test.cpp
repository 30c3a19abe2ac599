#include <fmt/format.h>

#include "tests/estimate/helpers.hpp"

namespace starling::estimate {
namespace {

using Model = WithSlang;

TEST(Fit, LutsAsMemoryAreThoseThatVivadosReportsOffer) {
  for (const auto& [part, luts] : {std::pair{"xc7a12t", 5000},
                                   {"xc7a35t", 9600},
                                   {"xc7a75t", 19000},
                                   {"xc7a200t", 46200},
                                   {"xc7k70t", 13400},
                                   {"xc7vx485t", 130800},
                                   {"xc7z007s", 6000},
                                   {"xc7z020", 17400}})
    EXPECT_EQ(demands_on(find_part(part), {}).at(1).available, luts) << part;
  for (const Part& part : all_parts()) EXPECT_GT(demands_on(part, {}).at(1).available, part.luts / 4) << part.name;
}

TEST_F(Model, MultiplexersTakeTheLutsOfUg474) {
  EXPECT_EQ(cells_of("assign q = a[b[1:0]];").mapped_luts, 1);
  EXPECT_EQ(cells_of("assign q = a[b[2:0]];").mapped_luts, 2);
  EXPECT_EQ(cells_of("assign q = a[b[3:0]];").mapped_luts, 4);
}

TEST_F(Model, EnableAndResetUseTheFlipFlopsPins) {
  const Cells cells = cells_of(
      "logic [63:0] r, next; assign q = r; always @(posedge clk) r <= next; always_comb next = rst ? 0 : en ? a : r;");
  EXPECT_EQ(cells.ffs, 64);
  EXPECT_EQ(cells.mapped_luts, 0);
}

TEST_F(Model, AChainOfIfsOnAFewBitsIsATable) {
  std::string chain;
  for (int i = 0; i < 200; ++i)
    chain += fmt::format("if (a[9:0] >= {} && a[9:0] < {}) q = {}; else ", 5 * i, 5 * i + 3, i * 7 % 4);
  const Cells cells = cells_of("always_comb " + chain + "q = 0;");
  EXPECT_EQ(cells.mapped_luts, 0);
  EXPECT_LE(cells.fixed_luts, 2 * (16 + 1));
}

TEST_F(Model, AWriteToAMovingSliceRotatesItsDataOnce) {
  EXPECT_LE(cells_of("always @(posedge clk) q[a[6:0] +: 12] <= b;").mapped_luts, 2 * 128);
}

TEST_F(Model, AMovingTapIsTheShiftRegistersAddress) {
  const auto tapped = [&](const char* next) {
    return cells_of(fmt::format("logic [31:0] s; always @(posedge clk) if (en) s <= {}; assign q = s[a[4:0]];", next));
  };
  EXPECT_EQ(tapped("{s, b[0]}"), Cells{.srl_luts = 1});
  EXPECT_EQ(tapped("rst ? 0 : {s, b[0]}").ffs, 32);
}

TEST_F(Model, AClockAndAResetMayBeBitsOfOneVector) {
  for (const char* edges : {"posedge b[0], posedge b[1]", "posedge b[1], posedge b[0]"}) {
    EXPECT_EQ(cells_of(fmt::format("always @({}) if (b[0]) q <= 0; else q <= a;", edges)),
              (Cells{.ffs = 64, .control_sets = 1}));
    EXPECT_EQ(cells_of(fmt::format("always @({}) if (b[0]) q <= c; else q <= a;", edges)).ffs, 3 * 64);
  }
}

TEST_F(Model, AnAssignmentThatFeedsItselfIsALatch) {
  const Estimate estimate = of_body("wire [15:0] held = en ? a : held; assign q = held;");
  EXPECT_EQ(estimate.cells.ffs, 16);
  EXPECT_EQ(estimate.cells.mapped_luts, 0);
  EXPECT_THAT(text_of(estimate.hints), HasSubstr("2: 'held' is a latch"));
}

TEST_F(Model, AWordThatCanNeverBeWrittenIsRemoved) {
  const auto file = [](const char* guard) {
    return fmt::format(
        "logic [7:0] r [32]; assign q = r[b[4:0]]; always @(posedge clk, posedge rst) if (rst) foreach (r[i]) "
        "r[i] <= 0; else if (en && {}) r[a[4:0]] <= c;",
        guard);
  };
  EXPECT_EQ(cells_of(file("a[4:0] != 0")).ffs, 31 * 8);
  EXPECT_EQ(cells_of(file("a[5:0] != 0")).ffs, 32 * 8);
}

TEST_F(Model, AWriteToAnIndexedBitTakesAboutALutForEachBit) {
  const Cells cells = cells_of(
      "logic [127:0] r; assign q = r; always @(posedge clk) if (c[0]) begin if (c[1]) r[a[6:0]] <= en; end "
      "else if (c[2]) begin if (c[3]) r[a[6:0]] <= en; end else if (c[4] && c[5]) r <= {128{en}};");
  EXPECT_GE(cells.mapped_luts, 128);
  EXPECT_LE(cells.mapped_luts, 128 + 32);
}

TEST_F(Model, SpareBitsOfAnIndexCostLittle) {
  const auto luts = [&](int bits) {
    return cells_of(fmt::format("always @(posedge clk) if (en) q[a[0+:{}]] <= rst;", bits)).mapped_luts;
  };
  EXPECT_LE(luts(20), 1.2 * luts(7));
}

TEST_F(Model, ChainsBecomeShiftRegistersUnlessForbidden) {
  const std::string chain = "logic [32:0] s; always @(posedge clk) s <= {s, en}; assign q = s[32];";
  EXPECT_EQ(cells_of(chain), (Cells{.srl_luts = 1, .ffs = 1}));
  EXPECT_EQ(cells_of("(* shreg_extract = \"no\" *)" + chain).ffs, 33);
}

TEST_F(Model, RemovedRegistersAreListedUnlessKept) {
  const std::string body =
      "logic [7:0] idle, stuck, one, two;\nalways @(posedge clk) idle <= b;\nalways @(posedge clk) stuck <= 0;\n"
      "always @(posedge clk) {one, two} <= {2{a[7:0]}};\nassign q = {stuck, one, two};";
  const Estimate estimate = of_body(body);
  EXPECT_EQ(estimate.cells.ffs, 8);
  EXPECT_THAT(text_of(estimate.removed),
              testing::AllOf(HasSubstr("3: 8 flip-flops of 'idle': no output"),
                             HasSubstr("4: 8 flip-flops of 'stuck': they never change"), HasSubstr("repeat another")));
  EXPECT_EQ(cells_of("(* keep = \"true\" *)" + body).ffs, 32);
}

TEST_F(Model, AMachineOfThreeStatesIsOneHotAndOneOfFiveIsNot) {
  const auto ring = [&](int states) {
    std::string arms;
    for (int i = 1; i < states; ++i) arms += fmt::format("{}: if (en) s <= {};", i - 1, i);
    return cells_of("int s; assign q = s == 2; always @(posedge clk) case (s) " + arms + "default: s <= 0; endcase")
        .ffs;
  };
  EXPECT_EQ(ring(3), 3);
  EXPECT_EQ(ring(5), 3);
}

TEST_F(Model, ARegisterThatOnlySelectsIsNoStateMachine) {
  EXPECT_EQ(cells_of("logic [1:0] s; always @(posedge clk) s <= en ? 1 : rst ? 2 : 0;"
                     "always_comb case (s) 1: q = a; 2: q = b; default: q = c; endcase")
                .ffs,
            2);
}

TEST_F(Model, AStateMachineMayTakeItsNextStateFromAFunction) {
  std::string arms;
  for (int i = 0; i < 19; ++i) arms += fmt::format("{}: next = {};", i, i + 1);
  EXPECT_EQ(
      cells_of(
          "function [4:0] next(input [4:0] now); case (now) " + arms +
          "default: next = 0; endcase endfunction "
          "logic [4:0] s; always @(posedge clk) s <= next(s); always_comb case (s) 7: q = a; default: q = b; endcase")
          .ffs,
      20);
}

TEST_F(Model, PrimitivesAndXpmAreCosted) {
  EXPECT_EQ(cells_of("wire k; BUFG u(.I(clk), .O(k)); always @(posedge k) q <= a; DSP48E1 d(.A(a));"),
            (Cells{.ffs = 64, .dsps = 1, .control_sets = 1}));
  EXPECT_EQ(
      cells_of("xpm_memory_sdpram #(.MEMORY_SIZE(32 * 4096), .MEMORY_PRIMITIVE(\"block\")) u(.addra(a), .doutb(q));")
          .bram18,
      8);
}

TEST_F(Model, TheGatesOfOlderLibrariesArePlainLogic) {
  EXPECT_EQ(cells_of("wire w; XOR2 x(.I0(a[0]), .I1(a[1]), .O(w)); NAND3 n(q[0], w, en, rst);"),
            Cells{.mapped_luts = 1});
  const auto registered = [&](const char* gate) {
    return cells_of(fmt::format("wire w; {} g(.I1(en), .O(w), .I0(1'b0)); always @(posedge clk) q <= w;", gate)).ffs;
  };
  EXPECT_EQ(registered("AND2"), 0);
  EXPECT_EQ(registered("AND2B1"), 1);
}

TEST_F(Model, InstancesAddUpAndSeeTheirConstants) {
  const Estimate estimate =
      of("module r(input clk, input [7:0] d, output logic [7:0] q); always @(posedge clk) q <= d; endmodule\n"
         "module top(input clk, input [15:0] d, output [23:0] q); r u[2:0] (clk, {8'd0, d}, q); endmodule");
  EXPECT_EQ(estimate.cells.ffs, 16);
  EXPECT_EQ(estimate.io, 41);
  EXPECT_EQ(estimate.modules.at(0).instances, 3);
  EXPECT_EQ(estimate.lines.at(0).line, 1);
}

TEST_F(Model, ACounterBelowALimitLosesItsSpareBits) {
  EXPECT_EQ(
      cells_of("logic [31:0] n = 0; assign q = n; always @(posedge clk) if (n < 1000) n <= n + 1; else n <= 0;").ffs,
      10);
  EXPECT_EQ(cells_of("logic [31:0] n = 0; assign q = n; always @(posedge clk) n <= n < 1024 ? n + 1 : 0;").ffs, 11);
  EXPECT_EQ(cells_of("logic [31:0] n = 0; assign q = n; always @(posedge clk) n <= n == 1000 ? 0 : n + 1;").ffs, 32);
}

TEST_F(Model, ASecondResetReachesThePinOnlyForACounter) {
  const auto luts = [&](const char* next) {
    return cells_of(fmt::format("logic [31:0] r; assign q = r; always @(posedge clk) if (rst) r <= 0;"
                                "else if (c[0]) r <= 0; else r <= {};",
                                next))
        .mapped_luts;
  };
  EXPECT_LE(luts("r + 1"), 2);
  EXPECT_EQ(luts("a"), 32);
}

TEST_F(Model, TheIfGivesAnAsynchronousResetItsPolarity) {
  EXPECT_EQ(cells_of("always @(posedge clk, negedge rst) if (rst) q <= 0; else q <= a;"),
            (Cells{.ffs = 64, .control_sets = 1}));
}

}  // namespace
}  // namespace starling::estimate
