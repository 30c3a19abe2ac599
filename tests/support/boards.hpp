// Device options for tests and benchmarks.
#pragma once

#include <array>

#include "starling/device.hpp"

namespace starling::test {

inline constexpr std::array kOneBoardForEachWidth = {"nitefury", "vc709", "u200"};

inline DeviceOptions on_board(std::string_view board, std::uint32_t stall_seed = 0) {
  return {.board = load_board(board), .conditions = {.stall_seed = stall_seed}};
}

/// A link so much faster than the card's clock that a beat is there on every clock.
inline DeviceOptions fed_directly(std::string_view board) {
  DeviceOptions options = on_board(board);
  options.board.clock_mhz = 10;
  options.board.link = {.generation = 3, .lanes = 16};
  return options;
}

}  // namespace starling::test
