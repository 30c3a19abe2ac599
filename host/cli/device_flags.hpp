// The flags that every command with a card shares.
#pragma once

#include <string>
#include <string_view>

#include "host/cli/command.hpp"
#include "starling/device.hpp"

namespace starling::cli {

/// Appends the flags of the process that runs the RTL.
void add_simulation_flags(Flags& flags, SimulationOptions& options);

class DeviceFlags {
 public:
  /// The command's own flags, followed by these.
  [[nodiscard]] Flags after(Flags flags);

  [[nodiscard]] DeviceOptions options() const;
  /// The card given with --card, or else the board's card for `engine`.
  [[nodiscard]] Device open(std::string_view engine) const { return Device(card.empty() ? engine : card, options()); }

  std::string card;

 private:
  std::string board_{kDefaultBoard};
  DeviceOptions options_{.board = {}};
};

}  // namespace starling::cli
