#include "host/board/projects/projects.hpp"

#include <gmock/gmock.h>

#include "starling/error.hpp"
#include "tests/support/files.hpp"
#include "tests/support/run.hpp"

namespace starling::test {
namespace {

using testing::HasSubstr;

constexpr std::array kBoards = {"nitefury", "litefury", "ac701", "kc705", "vc709", "arty_s7_50"};

process::Result run_tcl(const std::filesystem::path& project, const char* slack = "0.1") {
  return process::run({.program = "tclsh",
                       .arguments = {STARLING_SOURCE_DIR "/tests/extend/vivado_stand_ins.tcl", project / "build.tcl"},
                       .environment = {{"SLACK", slack}}});
}

std::filesystem::path write_project(const TempDir& folder, const std::string& board, const std::string& card) {
  std::filesystem::path project = folder / "a [folder] $x";
  std::vector<std::string> arguments = {"vivado", "--board", board, "--card", card, "-o", project};
  const Board settings = load_any_board(board);
  for (std::uint32_t bank = 0; card == "bfs" && settings.has_link() && bank < settings.memory.banks; ++bank) {
    arguments.insert(arguments.end(), {"--mig", folder.write("mig.prj", "<Map>BANK_ROW_COLUMN</Map>")});
  }
  const process::Result result = run_starling(arguments);
  EXPECT_TRUE(result.ok()) << result.errors;
  return project;
}

TEST(Vivado, TheCheckedInConstraintsFollowFromTheBoardFiles) {
  for (const char* board : kBoards) {
    for (const auto& [name, text] : projects::constraints(load_any_board(board))) {
      EXPECT_EQ(read_file(std::filesystem::path(STARLING_SOURCE_DIR) / "fpga_constraints" / board / name), text);
    }
  }
}

TEST(Vivado, TheScriptRunsAndEveryConstrainedPortExists) {
  for (const std::string board : kBoards) {
    for (const std::string card : {"bloom", "bfs"}) {
      const TempDir folder;
      const process::Result result = run_tcl(write_project(folder, board, card));
      ASSERT_TRUE(result.ok()) << board << ' ' << card << ": " << result.errors;
      const bool linked = board != "arty_s7_50";
      const auto has = [&](const char* call) { return result.output.find(call) != std::string::npos; };
      EXPECT_TRUE(has("create_clock"));
      EXPECT_EQ(has("xdma/M_AXIS_H2C_0 card/s_axis_h2c"), linked);
      EXPECT_EQ(has("card/m3_axi fabric/S03_AXI"), linked && card == "bfs");
      EXPECT_EQ(has("-offset 0x100000000 "), board == "vc709" && card == "bfs");
      EXPECT_EQ(has("max_link_speed 8.0_GT/s"), board == "vc709");
    }
  }
}

TEST(Vivado, FailsOnAWrongPortAndOnMissedTiming) {
  const TempDir folder;
  const auto project = write_project(folder, "kc705", "bloom");
  EXPECT_THAT(run_tcl(project, "-0.2").errors, HasSubstr("timing fails by -0.2"));
  std::ofstream(project / "board.xdc", std::ios::app) << "set_property PACKAGE_PIN A1 [get_ports led]\n";
  EXPECT_THAT(run_tcl(project).errors, HasSubstr("no port led"));
}

TEST(Vivado, TheBoardsTopElaborates) {
  for (const auto& [board, card] : {std::pair{"nitefury", "bfs"}, {"vc709", "murmur"}}) {
    const TempDir folder;
    const process::Result result = process::run(
        {.program = "sh",
         .arguments = {"-c", "verilator --lint-only -Wall -Wno-DECLFILENAME --top-module starling_board \"$0\" rtl/*",
                       STARLING_SOURCE_DIR "/rtl/waivers.vlt"},
         .folder = write_project(folder, board, card)});
    EXPECT_TRUE(result.ok()) << result.errors;
  }
}

TEST(Vivado, SaysWhatIsMissing) {
  const TempDir folder;
  const std::string board = "name = \"mine\"\npart = \"xc7a35t\"\n[stream]\nbits = 128\nclock_mhz = 125\n";
  const auto errors = [&](const std::string& name, const char* card) {
    return run_starling({"vivado", "--board", name, "--card", card, "-o", folder / "out"}).errors;
  };
  EXPECT_THAT(errors("kc705", "bfs"), HasSubstr("needs 1 --mig"));
  EXPECT_THAT(errors("kc705", "nothing"), HasSubstr("no card nothing-128.f"));
  EXPECT_THAT(errors("u200", "bloom"), HasSubstr("7-series"));
  EXPECT_THAT(errors(folder.write("b.toml", board), "bloom"), HasSubstr("needs 'sysclk_p'"));
  EXPECT_THAT(errors(folder.write("b.toml", board + "[pins]\nsysclk_p = \"[exit]\""), "bloom"), HasSubstr("b.toml:7:"));
  EXPECT_THAT(errors(folder.write("b.toml", board + "[memory]\nsize = 1"), "bloom"), HasSubstr("unknown key 'size'"));
  EXPECT_FALSE(exists(folder / "out"));
  EXPECT_THROW((void)load_board("arty_s7_50"), InputError);
  EXPECT_THAT(built_in_boards(), testing::Not(testing::Contains("arty_s7_50")));
}

TEST(New, WritesAtMostFortyLinesOfCppAndOverwritesNothing) {
  const TempDir folder;
  ASSERT_TRUE(run_starling({"new", folder / "fir"}).ok());
  const std::string code = read_file(folder / "fir/fir.hpp") + read_file(folder / "fir/fir_test.cpp") +
                           read_file(folder / "fir/fir_cases.cpp");
  EXPECT_LE(std::ranges::count(code, '\n'), 40);
  EXPECT_THAT(read_file(folder / "fir/rtl/fir_engine.sv"), HasSubstr("module fir_engine"));
  EXPECT_THAT(run_starling({"new", folder / "fir"}).errors, HasSubstr("exists already"));
  EXPECT_THAT(run_starling({"new", folder / "my-fir"}).errors, HasSubstr("not an engine's name"));
}

}  // namespace
}  // namespace starling::test
