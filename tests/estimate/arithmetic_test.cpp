#include <fmt/format.h>

#include "tests/estimate/helpers.hpp"

namespace starling::estimate {
namespace {

using Model = WithSlang;

TEST_F(Model, AnAdderIsALutForEachBitOnACarryChain) {
  const Cells cells = cells_of("assign q = 32'(a + b);");
  EXPECT_EQ(cells.mapped_luts, 32);
  EXPECT_EQ(cells.carry4, 8);
}

TEST_F(Model, OnlyASignedComparisonWithAConstantTakesACarryChain) {
  const Cells plain = cells_of("assign q = a[31:0] < 1000;");
  EXPECT_EQ(plain.carry4, 0);
  EXPECT_LE(plain.mapped_luts, 7);
  EXPECT_EQ(cells_of("assign q = $signed(a[31:0]) < 1000;").carry4, 4);
}

TEST_F(Model, AConstantFromOutsideLeavesEachComparisonItsCarryChain) {
  const std::string below = "module below(input [15:0] x, k, output y); assign y = x < k; endmodule\n";
  EXPECT_EQ(of(below + with_ports("below u[2:0] (a[15:0], 16'd4096, q[2:0]);")).cells.carry4, 3 * 2);
  EXPECT_EQ(of(below + with_ports("below u(a[15:0], 16'd0, q[0]);")).cells.carry4, 0);
}

TEST_F(Model, NarrowProductsStayInLuts) {
  EXPECT_EQ(cells_of("assign q = a[8:0] * 320;").dsps, 0);
  EXPECT_EQ(cells_of("assign q = a[9:0] * 320;").dsps, 1);
  EXPECT_EQ(cells_of("assign q = a[8:0] * 640;").dsps, 1);
  EXPECT_EQ(cells_of("assign q = a[31:0] * 10;").dsps, 0);
  EXPECT_EQ(cells_of("assign q = (a[9:0] / 2) * 240;").dsps, 1);
  EXPECT_EQ(cells_of("assign q = (a[9:0] >> 1) * 320;").dsps, 0);
  EXPECT_EQ(cells_of("assign q = 12'(a * 384);").dsps, 1);
}

TEST_F(Model, AFewBitsPastASliceAreMultipliedInLuts) {
  EXPECT_EQ(cells_of("assign q = a[17:0] * b[17:0];").dsps, 1);
  EXPECT_EQ(cells_of("assign q = a[27:0] * b[8:0];").dsps, 1);
  EXPECT_EQ(cells_of("assign q = a[31:0] * b[8:0];").dsps, 2);
}

TEST_F(Model, ASignedRegisterIsTiledAtItsDeclaredWidth) {
  EXPECT_EQ(cells_of("logic signed [31:0] x, y; assign q = x * y;"
                     "always @(posedge clk) begin x <= $signed(a[8:0]); y <= b; end")
                .dsps,
            4);
}

TEST_F(Model, AThirdTermTakesASecondDsp) {
  EXPECT_EQ(cells_of("assign q = 24'(c[11:0] + c[23:12] + a[9:0] * 480);").dsps, 2);
  EXPECT_EQ(cells_of("assign q = 24'(c[11:0] + 1 + a[9:0] * 480);").dsps, 1);
}

TEST_F(Model, AThirdTermAfterThePostAdderTakesASecondDsp) {
  EXPECT_EQ(cells_of("assign q = 24'(c[11:0] + a[9:0] * 481 + c[23:12]);"), Cells{.dsps = 2});
  EXPECT_EQ(cells_of("assign q = 24'(1024 + a[9:0] * 481 + c[23:12]);").dsps, 2);
  EXPECT_EQ(cells_of("assign q = 24'(c[11:0] + a[9:0] * 481 - c[23:12]);").dsps, 1);
  EXPECT_EQ(cells_of("assign q = 24'(a[9:0] * 481 + b[9:0] * 483 + c[9:0] * 485);").dsps, 3);
}

TEST_F(Model, ASharedProductCascadesIntoOneOfItsSums) {
  EXPECT_EQ(
      cells_of("wire [23:0] p = a[9:0] * 481; assign q = {24'(b[11:0] + p + b[23:12]), 24'(c[11:0] + p + c[23:12])};")
          .dsps,
      2);
}

TEST_F(Model, OnlyASignedProductByMinusOneIsANegation) {
  EXPECT_EQ(cells_of("assign q = 16'(a[15:0] * -1);").dsps, 1);
  EXPECT_EQ(cells_of("assign q = 16'($signed(a[15:0]) * -1);").dsps, 0);
}

TEST_F(Model, ADividerIsAsWideAsItsRegister) {
  const auto luts = [&](const char* rtl) { return cells_of(rtl).fixed_luts; };
  const double wide = luts("assign q = a[31:0] / 10;");
  EXPECT_GT(luts("logic [31:0] r = 0; always @(posedge clk) if (en) r <= a[15:0]; assign q = r / 10;"), 0.9 * wide);
  EXPECT_LT(luts("wire [31:0] w = a[15:0]; assign q = w / 10;"), wide / 3);
}

TEST_F(Model, OnlyTheInstancesOfASmallModuleShareDividersAndComparators) {
  const auto chains = [&](int instances, int spare_registers) {
    const std::string child = fmt::format(
        "module d(input clk, input [12:0] x, k, output [7:0] y); assign y = {{7'(x % 96), x < k}};"
        "for (genvar i = 0; i < {}; i++) begin logic r; always @(posedge clk) r <= x; end endmodule\n",
        spare_registers);
    const std::string top = fmt::format("d u[{}] (clk, a[12:0], b[12:0], q[0+:{}]);", instances, 8 * instances);
    return of(child + with_ports(top)).cells.carry4;
  };
  EXPECT_GT(chains(1, 0), 2);
  EXPECT_EQ(chains(3, 0), chains(1, 0));
  EXPECT_EQ(chains(3, 8), 3 * chains(1, 0));
}

TEST_F(Model, AMultiplyAccumulateFoldsIntoOneDsp) {
  const Cells cells = cells_of(
      "logic signed [15:0] x, y; logic signed [31:0] m; logic signed [47:0] p; assign q = p;"
      "always @(posedge clk) begin x <= a; y <= b; m <= x * y; p <= rst ? 0 : p + m; end");
  EXPECT_EQ(cells, Cells{.dsps = 1});
}

TEST_F(Model, WideProductsAreTiled) {
  EXPECT_EQ(cells_of("assign q = a[31:0] * b[31:0];").dsps, 4);
  EXPECT_EQ(cells_of("assign q = 32'(a * b);").dsps, 3);
  EXPECT_EQ(cells_of("assign q = $signed(a[34:0]) * $signed(b[24:0]);").dsps, 2);
}

TEST_F(Model, UseDspIsHonoured) {
  EXPECT_EQ(cells_of("assign q = a[7:0] * b[7:0];").dsps, 0);
  EXPECT_EQ(cells_of("(* use_dsp = \"yes\" *) wire [15:0] p = a[7:0] * b[7:0]; assign q = p;").dsps, 1);
  EXPECT_EQ(cells_of("(* use_dsp = \"no\" *) wire [31:0] p = a[15:0] * b[15:0]; assign q = p;").dsps, 0);
}

TEST_F(Model, AnAsynchronousResetKeepsARegisterOutOfTheDsp) {
  const Estimate estimate = of_body("always @(posedge clk, posedge rst) if (rst) q <= 0; else q <= a[15:0] * b[15:0];");
  EXPECT_EQ(estimate.cells.ffs, 32);
  EXPECT_THAT(text_of(estimate.hints), HasSubstr("asynchronous reset"));
}

TEST_F(Model, AddersInOneChoiceShareACarryChainIfTheyShareATerm) {
  EXPECT_EQ(cells_of("assign q = en ? 32'(a + b) : 32'(a - b);").carry4, 8);
  EXPECT_EQ(cells_of("always_comb case (c[1:0]) 0: q = 32'(a + b); 1: q = a & b; 2: q = 32'(a - b); 3: q = c; endcase")
                .carry4,
            8);
  EXPECT_EQ(cells_of("assign q = en ? 32'(a + b) : 32'(c + (c >> 32));").carry4, 16);
  EXPECT_EQ(cells_of("assign q = {32'(a + b), en ? 32'(a + b) : 32'(a - b)};").carry4, 16);
}

TEST_F(Model, ProductsBehindSharedAddersAreSharedToo) {
  EXPECT_EQ(cells_of("logic [31:0] s; assign q = s; always @(posedge clk) if (en) s <= s + a[31:0] * c[31:0];"
                     "else s <= s + b[31:0] * c[31:0];")
                .dsps,
            3);
}

TEST_F(Model, EachSumOfTwoComputesASharedProductAgain) {
  EXPECT_EQ(cells_of("wire [23:0] p = a[11:0] * a[23:12]; assign q = {24'(p + b), 24'(p + c), 24'(c - p)};"),
            Cells{.dsps = 3});
}

TEST_F(Model, ConstantsInASumAreOneTerm) {
  EXPECT_EQ(cells_of("assign q = 18'(16000 + a[9:0] * 96 + (b[15:0] - 481));"), Cells{.dsps = 2});
}

TEST_F(Model, ANarrowProductJoinsACascade) {
  EXPECT_EQ(cells_of("assign q = 24'(a[10:0] * 279 + b[10:0] * 9);"), Cells{.dsps = 2});
}

TEST_F(Model, AProductThatLostItsLowBitsTakesNoPostAdder) {
  EXPECT_EQ(cells_of("wire [31:0] p = a[15:0] * b[15:0]; assign q = 16'(p[31:16] + c);").carry4, 4);
}

TEST_F(Model, AProductIsSizedByTheWiresOfItsModule) {
  EXPECT_EQ(
      cells_of("logic [7:0] zeros = 0; wire [15:0] x = {zeros, a[7:0]}, y = {zeros, b[7:0]}; assign q = x * y;").dsps,
      0);
}

TEST_F(Model, AProductKeepsTheTilesOfItsModule) {
  const std::string child =
      "module m(input [31:0] x, y, output [31:0] p); wire [31:0] z = x * y; assign p = z;"
      "for (genvar i = 0; i < 8; i++) begin logic r; always @(posedge x[0]) r <= y; end endmodule\n";
  EXPECT_EQ(of(child + with_ports("m u({12'd0, a[19:0]}, {22'd0, b[9:0]}, q[31:0]);")).cells.dsps, 2);
}

TEST_F(Model, WhatBothOperandsReadIsBuiltOnce) {
  const auto stages = [&](const char* first, const char* step) {
    return cells_of(
        fmt::format("logic [31:0] x; assign q = x; always_comb begin x = {}; repeat (24) x = {}; end", first, step));
  };
  const Cells scaled = stages("a", "x + (x >> 3)");
  EXPECT_EQ(scaled.carry4, 24 * 8);
  EXPECT_LE(scaled.mapped_luts + scaled.fixed_luts, 24 * 32);
  EXPECT_THAT(stages("a[11:0] * b[11:0]", "x + x").dsps, testing::AnyOf(1, 2));
  EXPECT_EQ(cells_of("wire [31:0] p = a[11:0] * b[11:0] + a[23:12] * c[11:0]; assign q = p + (p >> 12);").dsps, 2);
}

TEST_F(Model, WhatIsJoinedToAProductOrASumIsStillCounted) {
  const std::string start =
      "logic [7:0] r; always @(posedge clk, posedge rst) r <= rst ? 0 : a[63:56]; "
      "wire [23:0] p = a[11:0] * b[11:0]; wire [11:0] s = c[11:0] + c[23:12]; assign q = ";
  for (const char* word :
       {"32'({r, p} + c)", "32'({r, s} + p)", "32'({s, r} + p)", "{r, s} * b[15:0]", "{s, r} * b[15:0]"}) {
    const Cells cells = cells_of(start + word + ";");
    EXPECT_EQ(cells.ffs, 8) << word;
    EXPECT_EQ(cells.dsps, word == std::string("32'({s, r} + p)") ? 2 : 1) << word;
  }
  EXPECT_EQ(cells_of("wire [23:0] p = a[11:0] * b[11:0], o = a[23:12] * b[23:12]; assign q = 48'({o, p} + c);").dsps,
            2);
}

TEST_F(Model, ALoopThroughAddersKeepsItsLogic) {
  const Cells cells = cells_of("wire [31:0] p, s; assign p = s + a[11:0] * b[11:0], s = p ^ c, q = s;");
  EXPECT_EQ(cells.dsps, 1);
  EXPECT_GE(cells.mapped_luts, 32);
}

TEST_F(Model, ACarryInIsNoThirdTerm) {
  EXPECT_EQ(cells_of("assign q = 32'(a + b + en);").fixed_luts, 0);
  EXPECT_EQ(cells_of("assign q = 32'(a + b + c);"), (Cells{.fixed_luts = 40, .carry4 = 8}));
}

TEST_F(Model, ARemainderByAConstantIsSmallerThanItsQuotient) {
  EXPECT_LT(cells_of("assign q = a[31:0] % 10;").fixed_luts, 0.8 * cells_of("assign q = a[31:0] / 10;").fixed_luts);
}

}  // namespace
}  // namespace starling::estimate
