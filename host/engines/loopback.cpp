#include "starling/loopback.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace starling {

Timing run_loopback(Device& device, std::uint64_t bytes, const Progress& progress) {
  constexpr std::uint64_t kJobBytes = 4 << 20;
  std::array<std::vector<std::uint64_t>, JobRing::kSlots> buffers;
  std::mt19937_64 random(bytes);
  Timeline timeline(device.board());
  JobRing ring(device, timeline);
  for (std::uint64_t offset = 0; offset < bytes; offset += kJobBytes) {
    const std::uint64_t size = std::min(kJobBytes, bytes - offset);
    std::vector<std::uint64_t>& buffer = buffers.at(ring.free_slot());
    buffer.resize((size + 7) / 8);
    std::ranges::generate(buffer, std::ref(random));
    const auto sent = std::as_bytes(std::span(buffer)).first(size);
    ring.submit("loop back", {.payload = sent}, [=, &progress](const Reply& reply) {
      if (const auto [lost, stray] = std::ranges::mismatch(sent, reply.payload);
          lost != sent.end() || stray != reply.payload.end()) {
        throw CheckError(fmt::format("the card's reply differs from what it was sent, from byte {}",
                                     offset + (lost - sent.begin())));
      }
      if (progress) progress(static_cast<double>(offset + size) / static_cast<double>(bytes));
    });
  }
  ring.drain();
  return std::move(timeline).finish();
}

}  // namespace starling
