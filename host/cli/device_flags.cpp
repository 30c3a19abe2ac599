#include "host/cli/device_flags.hpp"

#include <fmt/format.h>

namespace starling::cli {

void add_simulation_flags(Flags& flags, SimulationOptions& options) {
  flags.insert(flags.end(),
               {
                   {"--cards", "DIR", &options.card_folders, "Look for cards here first; may be repeated"},
                   {"--waves", "FILE.fst", &options.waves.path, "Write waves, from the debug card"},
                   {"--waves-from", "CYCLE", &options.waves.from_cycle, "Start the waves at this cycle"},
                   {"--assertions", "", &options.assertions, "Check the RTL's assertions, on the debug card"},
               });
}

Flags DeviceFlags::after(Flags flags) {
  const std::string boards =
      fmt::format("{}, or a board.toml (default {})", fmt::join(built_in_boards(), ", "), kDefaultBoard);
  flags.insert(
      flags.end(),
      {
          {"--board", "BOARD", &board_, boards},
          {"--device", "DEVICE", &options_.endpoint, "sim (default), a server's ipc:// or tcp://, or /dev/xdma0"},
          {"--keys", "FILE", &options_.keys, "The client's CURVE keys, for a server that has keys"},
          {"--card", "NAME", &card, "Use this card instead of the board's own"},
          {"--stalls", "SEED", &options_.conditions.stall_seed, "Stall every bus at random; 0 is off"},
      });
  add_simulation_flags(flags, options_.simulation);
  return flags;
}

DeviceOptions DeviceFlags::options() const {
  DeviceOptions options = options_;
  options.board = load_board(board_);
  return options;
}

}  // namespace starling::cli
