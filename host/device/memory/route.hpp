// The host's side of the shell's card memory registers.
#pragma once

#include <cstdint>

#include "starling/device.hpp"

namespace starling {

[[nodiscard]] inline bool uses_memory(const Route& route) {
  return route.upload || route.download || route.source || route.sink;
}

/// Throws InputError unless a card whose `RegRoutes` reads `offered` can run the request.
void check_route(const Request& request, std::uint32_t offered, const sim::MemoryConfig& memory);

/// Sets the next job's route.
void write_route(Transport& transport, const Route& route);

/// The length of the last job's output to `sink`. Throws InputError if it did not fit.
[[nodiscard]] std::uint64_t read_sunk_bytes(Transport& transport, const Region& sink);

}  // namespace starling
