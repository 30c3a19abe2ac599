// The host's side of the shell's job header and trailer.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "starling/device.hpp"

namespace starling {

static_assert(std::endian::native == std::endian::little, "jobs and messages are laid out as little-endian memory");

using Frame = std::array<std::uint32_t, map::shell::kFrameBytes / 4>;

[[nodiscard]] Frame make_header(const Request& request, std::uint32_t tag);

/// Checks and removes the trailer. Throws DeviceError: `rejected` for an error status, `protocol` for a bad trailer.
[[nodiscard]] Reply open_reply(sim::Packet packet, const Request& request, std::uint32_t tag);

}  // namespace starling
