// A board: its part, its stream and its link. docs/boards.md describes board.toml.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "starling/sim/link.hpp"

namespace starling {

inline constexpr std::string_view kDefaultBoard = "nitefury";

struct Board {
  std::string name;
  std::string part;
  std::uint32_t stream_bits = 0;
  double clock_mhz = 0;
  sim::LinkConfig link;
  /// The card to use for an engine, where that is not the card of the engine's own name.
  std::map<std::string, std::string> cards;
};

/// A built-in board by name, in any letter case, or a board.toml (or its folder) by path. Throws InputError.
[[nodiscard]] Board load_board(std::string_view name_or_path = kDefaultBoard);

[[nodiscard]] std::vector<std::string> built_in_boards();

/// What is wrong with the board's stream or link; empty if nothing is.
[[nodiscard]] std::string find_fault(const Board& board);

}  // namespace starling
