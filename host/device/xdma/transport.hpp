#pragma once

#include <memory>

#include "host/device/xdma/driver.hpp"
#include "starling/board.hpp"
#include "starling/transport.hpp"

namespace starling::xdma {

/// Resets the card, if it is a Starling card. Its jobs' times are measured, not modelled.
/// Throws InputError if the card's stream is not as wide as the board's.
[[nodiscard]] std::unique_ptr<Transport> open_transport(std::unique_ptr<Driver> driver, const Board& board);

}  // namespace starling::xdma
