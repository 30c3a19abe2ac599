// Measuring both directions at once, through a card that returns what it is sent.
#pragma once

#include <cstdint>

#include "starling/device.hpp"
#include "starling/timeline.hpp"

namespace starling {

/// Sends `bytes` of random data, and throws CheckError unless the same come back.
[[nodiscard]] Timing run_loopback(Device& device, std::uint64_t bytes, const Progress& progress = {});

}  // namespace starling
