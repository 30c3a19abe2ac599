#pragma once

#include <array>
#include <cstring>
#include <string_view>

#include "starling/device.hpp"

namespace starling::remote {

/// The body of `open`: all that a server needs to know to simulate a client's card. It never holds a path.
struct Opening {
  Opening() = default;
  Opening(std::string_view name, const DeviceOptions& options)
      : link(options.board.link),
        memory(options.board.memory),
        conditions(options.conditions),
        clock_mhz(options.board.clock_mhz),
        stream_bits(options.board.stream_bits) {
    name.copy(card.data(), card.size() - 1);
  }

  [[nodiscard]] std::string_view card_name() const { return {card.data(), strnlen(card.data(), card.size())}; }
  [[nodiscard]] Board board() const {
    return {.stream_bits = stream_bits, .clock_mhz = clock_mhz, .link = link, .memory = memory};
  }

  std::array<char, 64> card{};
  sim::LinkConfig link;
  sim::MemoryConfig memory;
  sim::Conditions conditions;
  double clock_mhz = 0;
  std::uint32_t stream_bits = 0;
  std::uint32_t reserved = 0;
};
static_assert(sizeof(Opening) == 240, "this is a wire format: it has no padding, and a change is a new version");

}  // namespace starling::remote
