#include <fmt/format.h>

#include <sstream>

#include "host/board/projects/projects.hpp"
#include "starling/error.hpp"

namespace starling::projects {
namespace {

constexpr const char* kOrigin = "# Written by `starling vivado` from board.toml: edit that.\n";

std::string place(const char* key, const std::string& pin, const char* port, const std::string& standard = "") {
  if (pin.empty()) throw InputError(fmt::format("a build for the board needs '{}' in its [pins]", key));
  std::string text = fmt::format("set_property PACKAGE_PIN {} [get_ports {}]\n", pin, port);
  if (!standard.empty()) text += fmt::format("set_property IOSTANDARD {} [get_ports {}]\n", standard, port);
  return text;
}

std::string clock(const char* name, double mhz, const char* port) {
  if (!(mhz >= 1 && mhz <= 1000))
    throw InputError("a build for the board needs 'sysclk_mhz', from 1 to 1000, in its [pins]");
  return fmt::format("create_clock -name {} -period {:.3f} [get_ports {}]\n", name, 1000 / mhz, port);
}

std::string link_constraints(const BoardPins& pins) {
  if (pins.pcie_standard.empty()) throw InputError("a build for the board needs 'pcie_standard' in its [pins]");
  std::string text = place("refclk_p", pins.refclk_p, "refclk_clk_p");
  text += place("refclk_n", pins.refclk_n, "refclk_clk_n") + clock("refclk", 100, "refclk_clk_p");
  text += "\n" + place("perst_n", pins.perst_n, "perst_n", pins.pcie_standard);
  text += "set_property PULLUP true [get_ports perst_n]\nset_false_path -from [get_ports perst_n]\n";
  if (!pins.clkreq_n.empty()) text += "\n" + place("clkreq_n", pins.clkreq_n, "clkreq_n", pins.pcie_standard);
  if (pins.transceivers.empty()) return text;

  // The core places its lanes itself, and a site must be free before another lane can take it.
  text += "\nreset_property LOC [get_cells -hierarchical -filter {REF_NAME =~ GT?E2_CHANNEL}]\n";
  std::istringstream sites(pins.transceivers);
  int lane = 0;
  for (std::string site; sites >> site; ++lane) {
    text += fmt::format(
        "set_property LOC {} [get_cells -hierarchical -filter {{REF_NAME =~ GT?E2_CHANNEL && NAME =~ "
        "*pipe_lane?{}?.*}}]\n",
        site, lane);
  }
  return text;
}

std::string memory_constraints(const Board& board) {
  const BoardPins& pins = board.pins;
  std::string text = place("sysclk_p", pins.sysclk_p, "sysclk_clk_p", pins.sysclk_standard);
  text += place("sysclk_n", pins.sysclk_n, "sysclk_clk_n", pins.sysclk_standard);
  text += clock("sysclk", pins.sysclk_mhz, "sysclk_clk_p");
  text += "\n# The card and the memory meet only in SmartConnect's FIFOs and the reset synchronisers.\n";
  for (const auto& [from, to] : {std::pair{"refclk", "sysclk"}, {"sysclk", "refclk"}}) {
    text += fmt::format(
        "set_max_delay -datapath_only -from [get_clocks -include_generated_clocks {}] "
        "-to [get_clocks -include_generated_clocks {}] {:.3f}\n",
        from, to, 1000 / board.clock_mhz);
  }
  return text;
}

}  // namespace

Files constraints(const Board& board) {
  const BoardPins& pins = board.pins;
  if (!board.has_link()) {
    const std::string pin = place("sysclk_p", pins.sysclk_p, "clk_i", pins.sysclk_standard);
    return {{"board.xdc", kOrigin + pin + clock("sysclk", board.clock_mhz, "clk_i")}};
  }
  Files files{{"board.xdc", kOrigin + link_constraints(pins)}};
  if (board.memory.banks > 0) files["memory.xdc"] = kOrigin + memory_constraints(board);
  return files;
}

}  // namespace starling::projects
