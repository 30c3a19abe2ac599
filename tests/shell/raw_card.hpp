#pragma once

#include <cstring>

#include "host/device/framing.hpp"
#include "sim/simulator.hpp"
#include "tests/support/cards.hpp"

namespace starling::test {

/// The unruly card with no Device in front of it, so that a test can send what a Device never would.
class RawCard : public sim::Simulator {
 public:
  RawCard() : Simulator(STARLING_BINARY_DIR "/cards/unruly-128.so", {.conditions = {.stall_seed = 9}}) {}

  static std::vector<std::byte> packet(const Request& request) {
    const Frame header = make_header(request, 7);
    std::vector<std::byte> bytes(sizeof header);
    std::memcpy(bytes.data(), header.data(), sizeof header);
    bytes.insert(bytes.end(), request.payload.begin(), request.payload.end());
    return bytes;
  }

  std::vector<std::byte> exchange(std::span<const std::byte> bytes) {
    start(bytes.size());
    send(bytes);
    return receive().bytes;
  }

  std::uint32_t status_of(std::span<const std::byte> bytes) {
    const std::vector<std::byte> reply = exchange(bytes);
    Frame trailer{};
    std::memcpy(trailer.data(), &reply.at(reply.size() - sizeof trailer), sizeof trailer);
    return trailer[map::shell::kTrailerWordStatus];
  }
};

}  // namespace starling::test
