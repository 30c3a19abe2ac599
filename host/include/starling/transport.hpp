// The way to a card: what XDMA offers, and no more. Most programs use Device instead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "starling/sim/settings.hpp"

namespace starling {

/// One thread uses a transport at a time. No call waits for ever. Each may throw DeviceError, also for a failure of an
/// earlier start() or send(), and InputError for calls out of order.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual std::uint32_t read32(std::uint32_t address) = 0;
  virtual void write32(std::uint32_t address, std::uint32_t value) = 0;

  /// Begins a packet to the card. send() then gives exactly `bytes`, in pieces of any size.
  virtual void start(std::uint64_t bytes) = 0;
  virtual void send(std::span<const std::byte> piece) = 0;
  /// The card's answer to the packet.
  virtual sim::Packet receive() = 0;

  /// Stops both DMA channels and drops their data. It does not reset the card.
  virtual void reset() = 0;
};

}  // namespace starling
