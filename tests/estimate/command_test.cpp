#include "tests/estimate/helpers.hpp"

namespace starling::estimate {
namespace {

class Commands : public WithSlang {
 protected:
  [[nodiscard]] process::Result run(std::vector<std::string> arguments) const {
    folder.write("rtl/ram.sv",
                 "module ram #(DEPTH = 1024) (input clk, input [19:0] a, input [17:0] d, output logic [17:0] q);\n"
                 "logic [17:0] m [DEPTH]; always @(posedge clk) begin m[a] <= d; q <= m[a]; end endmodule");
    return process::run({std::filesystem::path(STARLING_BINARY_DIR) / "starling", std::move(arguments), folder.path()});
  }
};

TEST_F(Commands, ADesignThatDoesNotFitNamesTheResourceAndAPartThatDoes) {
  const process::Result result = run({"estimate", "rtl", "-G", "DEPTH=65536", "--part", "XC7S6", "--json"});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, testing::AllOf(HasSubstr(R"("fits":false)"), HasSubstr(R"("short_of":"BRAM18")"),
                                            HasSubstr(R"("smallest_in_family":"xc7s25")")));
}

TEST_F(Commands, ALowerBoundNeverFits) {
  folder.write("ip.v", "module top(input a, output b); core u(a, b); endmodule");
  folder.write("core.vhd", "");
  const std::string output = run({"estimate", "ip.v", "core.vhd", "--part", "xc7s50", "--json"}).output;
  EXPECT_THAT(output,
              testing::AllOf(HasSubstr(R"("fits":null)"), HasSubstr(R"("lower_bound":true)"), HasSubstr("is VHDL")));
  EXPECT_EQ(run({"estimate", "ip.v", "--budget", "luts=100"}).exit_code, 1);
}

TEST_F(Commands, BaselinesAndBudgetsFailOnGrowth) {
  folder.write("old.json", run({"estimate", "rtl", "--json"}).output);
  EXPECT_EQ(run({"estimate", "rtl", "--baseline", "old.json", "--budget", "bram18=1"}).exit_code, 0);
  EXPECT_EQ(run({"estimate", "rtl", "-GDEPTH=2048", "--baseline", "old.json"}).exit_code, 1);
  EXPECT_EQ(run({"estimate", "rtl", "-GDEPTH=2048", "--baseline", "old.json", "--max-growth", "100"}).exit_code, 0);
  EXPECT_EQ(run({"estimate", "rtl", "--budget", "bram18=0"}).exit_code, 1);
  EXPECT_EQ(run({"estimate", "rtl", "--baseline", "rtl/ram.sv"}).exit_code, 2);
}

TEST_F(Commands, ASweepTablesAParameter) {
  EXPECT_THAT(run({"estimate", "rtl", "--sweep", "DEPTH=1024,2048", "--json"}).output,
              testing::ContainsRegex(R"("bram18":1,.*"bram18":2,)"));
  EXPECT_THAT(run({"estimate", "rtl", "--sweep", "SIZE=1"}).errors, HasSubstr("it has DEPTH"));
}

TEST_F(Commands, ThePageHasBars) {
  ASSERT_TRUE(run({"estimate", "rtl", "--part", "xc7s50", "--report", "page.html"}).ok());
  EXPECT_THAT(test::read_file(folder / "page.html"), HasSubstr("Share of the part"));
}

TEST_F(Commands, TheExampleSheetAndEveryCardFit) {
  const std::string sheet = std::filesystem::path(STARLING_SOURCE_DIR) / "docs/examples/estimate/logger.toml";
  EXPECT_THAT(run({"estimate", sheet, "--json"}).output, HasSubstr(R"("fits":true)"));
  for (const char* card : {"murmur", "bloom"})
    EXPECT_THAT(run({"estimate", "--card", card, "--json"}).output, HasSubstr(R"("fits":true)"));
}

TEST_F(Commands, OnlyACardWithCardMemoryIsAllowedAMemoryController) {
  EXPECT_THAT(run({"estimate", "--card", "bfs"}).output, HasSubstr("Memory controller"));
  EXPECT_THAT(run({"estimate", "--card", "murmur"}).output,
              testing::AllOf(HasSubstr("XDMA"), testing::Not(HasSubstr("Memory controller"))));
}

TEST_F(Commands, CheckComparesWithAReport) {
  folder.write("out/utilization.rpt",
               "| Design : ram\r\n| Device : 7a35tcpg236-1\r\n| Slice LUTs* | 4 | 0 |\r\n| Block RAM Tile | 0.5 |\r\n");
  EXPECT_THAT(run({"estimate-check", ".", "--json"}).output,
              testing::AllOf(HasSubstr(R"("luts_median":100)"), HasSubstr(R"("bram_exact":1)")));
}

TEST_F(Commands, CheckSetsAsideSourcesThatDifferFromVivadosLog) {
  folder.write("out/utilization.rpt", "| Design : ram\n| Device : xc7a35t\n| Slice LUTs | 4 |\n");
  const auto check = [&](const std::string& messages) {
    folder.write("out/vivado.log", "INFO: [Synth 8-6157] synthesizing module 'ram' [C:/old/ram.sv:1]\r\n" + messages);
    return run({"estimate-check", ".", "--json"}).output;
  };
  EXPECT_THAT(check(""), HasSubstr(R"("differ":0)"));
  EXPECT_THAT(check("WARNING: [Synth 8-6901] identifier 'gone' is used before its declaration [C:/old/ram.sv:2]\n"),
              testing::AllOf(HasSubstr(R"("differ":1)"), HasSubstr("Vivado had 'gone' at ram.sv:2")));
  EXPECT_THAT(check("CRITICAL WARNING: [Synth 8-4445] could not open $readmem data file 'a.mem'; [C:/old/rom.v:9]\n"),
              HasSubstr("Vivado could not open 'a.mem'"));
}

TEST_F(Commands, CheckTakesNoSourcesFromAnotherOwnersFolder) {
  for (const char* report : {"rtl/utilization.rpt", "other/utilization.rpt", "out/utilization.rpt"})
    folder.write(report, "| Design : ram\n| Device : xc7a35t\n| Slice LUTs | 4 |\n");
  folder.write("other/unrelated.v", "module unrelated; endmodule");
  EXPECT_THAT(run({"estimate-check", ".", "--json"}).output,
              testing::AllOf(HasSubstr(R"("read":2)"), HasSubstr("other/utilization.rpt: no Verilog source defines")));
}

TEST_F(Commands, CheckSetsAsideAReportWithDebugCores) {
  folder.write("out/utilization.rpt",
               "| Design : ram\n| Device : xc7a35t\n| Slice LUTs | 4 |\n| Slice Registers | 2247 |\n");
  folder.write(
      "out/vivado.log",
      "INFO: [Synth 8-6157] synthesizing module 'ram' [C:/old/ram.sv:1]\n|9  |FDRE   |   100|\n|10 |FDSE |  6|\n");
  EXPECT_THAT(run({"estimate-check", "."}).output, HasSubstr("the report has 2247 flip-flops, but synthesis gave 106"));
}

TEST_F(Commands, AFileInUtf16IsRefusedByName) {
  for (const char* name : {"old.json", "sheet.toml", "out/utilization.rpt"})
    folder.write(name, std::string("\xff\xfe{\0}\0", 6));
  EXPECT_THAT(run({"estimate", "rtl", "--baseline", "old.json"}).errors, HasSubstr("old.json: the file is in UTF-16"));
  EXPECT_THAT(run({"estimate", "sheet.toml"}).errors, HasSubstr("sheet.toml: the file is in UTF-16"));
  EXPECT_THAT(run({"estimate-check", "."}).errors, HasSubstr("utilization.rpt: the file is in UTF-16"));
}

TEST_F(Commands, PartsDescribesAndFilters) {
  EXPECT_THAT(run({"parts", "XC7S50"}).output,
              testing::AllOf(HasSubstr("4,075"), HasSubstr("2,700"), HasSubstr("external chip, of 32 Mb")));
  EXPECT_THAT(run({"parts", "spartan", "--dsps", "140"}).output,
              testing::AllOf(HasSubstr("xc7s75"), testing::Not(HasSubstr("xc7s50"))));
}

}  // namespace
}  // namespace starling::estimate
