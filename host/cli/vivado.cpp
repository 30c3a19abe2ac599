#include "host/board/projects/projects.hpp"
#include "host/cli/command.hpp"

namespace starling::cli {
namespace {

class Vivado final : public Command {
 public:
  Flags flags() override {
    return {
        {"--card", "NAME", &options_.card, "An engine, or the name given to starling_add_card", true},
        {"-o,--output", "DIR", &folder_, "The folder to make", true},
        {"--board", "BOARD", &board_, "A built-in board, or a board.toml with [pins] (default nitefury)"},
        {"--cards", "DIR", &options_.card_folders, "Look for cards here first; may be repeated"},
        {"--mig", "FILE.prj", &options_.memory_controllers, "The board's MIG settings, once for each memory bank"},
    };
  }

  Exit run(Console& console) override {
    projects::write_folder(folder_, projects::vivado_project(load_any_board(board_), options_));
    report::Report report;
    report.section("")
        .add("folder", "Wrote", folder_.string())
        .add("", "Build it with", "vivado -mode batch -source " + (folder_ / "build.tcl").string());
    console.print(report);
    return Exit::done;
  }

 private:
  projects::VivadoOptions options_;
  std::filesystem::path folder_;
  std::string board_{kDefaultBoard};
};

const Registration<Vivado> registration("vivado", "Write a card's build for a board: top, constraints and Tcl");

}  // namespace
}  // namespace starling::cli
