// What Vivado accepts and people really write, and what must be refused.
#include "tests/estimate/helpers.hpp"

namespace starling::estimate {
namespace {

using Habits = WithSlang;

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long entries span lines
TEST_F(Habits, EachLeavesEightFlipFlopsAndNothingUncosted) {
  for (const char* body : {
           "always @(posedge clk) r <= a; assign q = r; logic [7:0] r;",
           "always @(posedge clk) if (rst) q = 0; else q <= a[7:0];",
           "initial q <= 0; always @(posedge clk) q <= #1 a[7:0];",
           "logic [7:0] m [4]; initial for (int i = 0; i < 4; i++) $dumpvars(0, m[i]); always @(posedge clk) q <= "
           "a[7:0];",
           "logic [$clog2(N) - 1:0] r; localparam N = 256; always @(posedge clk) r <= a; assign q = r;",
           "logic [$clog2(250.5) - 1:0] r; always @(posedge clk) r <= a; assign q = r;",
           "localparam N = int($ceil(7.5)); always @(posedge clk) q <= a[N - 1:0];",
           "logic [7:0] w; always_ff @(a) w = a; always @(posedge clk) q <= w;",
           "always @(posedge clk) q <= a[7:0] | 0'h00;",
           "logic k = clk; always @(posedge k) q <= a[7:0];",
           "logic [7:0] r; wire [7:0] w, v; always @(posedge clk) r <= a; assign w = v, w = r, q = v;",
           "wire [7:0] w = 0; assign w = b; always @(posedge clk) q <= {w, a[7:0]};",
           "wor [7:0] w; assign w = 0, w = b; always @(posedge clk) q <= w;",
           "// caf\xe9\r\nalways @(posedge clk)\r\n q <= a[7:0];\r\n",
           "(* rom_style = \"fast\" *) logic [7:0] r; always @(posedge clk) r <= a; assign q = r;",
           "always @(posedge clk) begin q <= a[7:0]; $display(\"%d %d\", a); end",
           "always @(posedge clk) q <= a[7:0];\n// synthesis translate_off\nnot verilog\n// synthesis translate_on\n",
       }) {
    SCOPED_TRACE(body);
    EXPECT_EQ(cells_of(body).ffs, 8);
  }
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST_F(Habits, OfModulesAndPorts) {
  const std::string child =
      "module r(input clk, input [7:0] d, output reg [7:0] q); always @(posedge clk) q <= d; endmodule\n";
  for (const std::string& rtl : {
           child + "module top(input clk, input [7:0] d, output [7:0] q); r (clk, d, q); endmodule",
           child + "module top(input clk, [7:0] bit, output [7:0] logic); r u(clk, bit, logic); endmodule",
           child + "module top(input clk, input [7:0] d [2], output [7:0] q); r u(clk, d[1], q); endmodule module "
                   "bench; top t(); endmodule",
           child + "module top(input clk, input [7:0] d, output [7:0] q); r u(clk, d); assign q = u.q; endmodule",
           child + "module top(input clk, input [7:0] d, output [7:0] q,); r u(clk, d, q); endmodule module bench(); "
                   "top t(); endmodule",
           "\xef\xbb\xbf" + child,
           std::string("interface bus; logic [7:0] d; modport to(output d); endinterface module r(input clk, bus.to b, "
                       "input [7:0] d);"
                       "always @(posedge clk) b.d <= d; endmodule module top(input clk, input [7:0] d, output [7:0] "
                       "q); bus b(); r u(clk, b, d); assign q = b.d; endmodule"),
       }) {
    SCOPED_TRACE(rtl);
    Estimate estimate;
    ASSERT_NO_THROW(estimate = of(rtl, "a folder/the top.v"));
    EXPECT_EQ(estimate.cells.ffs, 8);
    EXPECT_EQ(text_of(estimate.uncosted), "");
  }
}

TEST_F(Habits, ACommentInAnotherEncodingEndsWhereItSays) {
  for (const std::string comment : {"/* caf\xe9*/", "/* \xc1\xe3 */", "/* \xf0  */", "/* caf\xc3\xa9 */"}) {
    const std::string body = comment + " always @(posedge clk) q <= a[7:0]; /* end */\n";
    folder.write("body.vh", body);
    EXPECT_EQ(cells_of(body).ffs, 8);
    EXPECT_EQ(cells_of("`include \"body.vh\"").ffs, 8);
  }
}

TEST_F(Habits, AMemoryFileIsFoundOrAssumedFull) {
  folder.write("data/Table.mem", "// two columns vary\r\n1 2\r\n@3 0_3\r\n");
  const std::string rtl =
      "`define FILE \"C:\\\\work\\\\%.mem\"\nmodule top(input clk, input [3:0] a, output reg [7:0] q);"
      "reg [7:0] m [0:15]; initial $readmemh(`FILE, m); always @(posedge clk) q <= m[a]; endmodule";
  const auto with = [&](const char* name) { return of(std::string(rtl).replace(rtl.find('%'), 1, name), "rtl/top.v"); };
  EXPECT_EQ(with("table").cells.ffs, 2);
  EXPECT_EQ(with("missing").cells.ffs, 8);
  EXPECT_THAT(text_of(with("missing").hints), HasSubstr("was not found"));
}

TEST_F(Habits, WhatCannotBeCostedIsNamed) {
  const Estimate estimate = of_body("wire k; clk_wiz_0 u(.clk_in(clk), .clk_out(k));\nalways @(posedge k) q <= a;");
  EXPECT_EQ(text_of(estimate.uncosted), "2: module 'clk_wiz_0' has no source here\n");
  EXPECT_EQ(estimate.cells.ffs, 64);
  EXPECT_TRUE(of_body("always begin @(posedge clk) q = a; @(posedge clk) q = b; end").lower_bound());
  EXPECT_TRUE(of_body("assign q = a.field;").lower_bound());
  EXPECT_TRUE(of("module stub(input a, output q); endmodule").lower_bound());
}

TEST_F(Habits, ErrorsNameFileLineAndColumn) {
  EXPECT_THAT(refusal_of([&] { return of_body("assign q = a +;"); }), HasSubstr("top.sv:2:15: expected expression"));
  EXPECT_THAT(refusal_of([&] { return of_body("assign q = nothing;"); }), HasSubstr("top.sv:2:12: use of undeclared"));
  EXPECT_THAT(refusal_of([&] { return of("module a(input x); endmodule module b(input x); endmodule"); }),
              HasSubstr("could be a, b"));
}

TEST_F(Habits, AnIncludeFromAnotherMachineIsFoundByName) {
  folder.write("widths.vh", "`define W 8\n");
  for (const char* path : {R"(I:\\course\\src\\widths.vh)", "/home/x/src/widths.vh", "../../lost/widths.vh"}) {
    const std::string include = "`include \"" + std::string(path) + "\"\n";
    EXPECT_EQ(of(include + with_ports("always @(posedge clk) q <= a[`W - 1:0];")).cells.ffs, 8) << path;
  }
}

TEST_F(Habits, AMemoryFileMayBeWrittenLikeAnArrayInC) {
  folder.write("words.txt", "0x0001, 0x0002,\r\n0x0004,0x0000");
  const Estimate estimate =
      of_body("logic [15:0] m [4]; initial $readmemh(\"words.txt\", m); always @(posedge clk) q <= m[a];");
  EXPECT_EQ(estimate.cells.ffs, 3);
  EXPECT_EQ(text_of(estimate.hints), "");
}

TEST_F(Habits, ACombinationalLoopThroughAWideAdderIsCutOnce) {
  EXPECT_EQ(cells_of("wire [19999:0] sum = sum + a; assign q = ^sum;").carry4, 5000);
}

TEST_F(Habits, TooMuchSourceIsRefusedUnread) {
  const Sources sources = sources_of("module top(input a); endmodule");
  std::filesystem::resize_file(sources.files[0], (256 << 20) + 1);
  EXPECT_THAT(refusal_of([&] { return estimate_rtl(sources); }), HasSubstr("top.sv: with this file, the sources pass"));
}

TEST_F(Habits, RunawaysHitAStatedLimit) {
  EXPECT_THAT(refusal_of([&] { return of_body("always_comb while (en) q = a;"); }),
              HasSubstr("limit of 4096 iterations"));
  EXPECT_THAT(refusal_of([&] { return of_body("always_comb forever ;"); }), HasSubstr("limit of 1048576 iterations"));
  EXPECT_THAT(
      refusal_of([&] { return of_body("function automatic f(x); return f(x); endfunction assign q = f(en);"); }),
      HasSubstr("128 nested calls"));
  EXPECT_THAT(refusal_of([&] { return of("module top #(N = 0) (input a); top #(N + 1) u(a); endmodule"); }),
              HasSubstr("128"));
}

}  // namespace
}  // namespace starling::estimate
