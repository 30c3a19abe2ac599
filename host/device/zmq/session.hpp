#pragma once

#include <memory>
#include <span>

#include "host/device/zmq/opening.hpp"
#include "host/device/zmq/protocol.hpp"

namespace starling::remote {

/// One client's card, and the meaning of each request. It knows nothing of sockets or threads.
class Session {
 public:
  explicit Session(SimulationOptions options) : options_(std::move(options)) {}

  /// Any bytes at all get one answer; what goes wrong comes back as a `failed` message.
  [[nodiscard]] Bytes answer(std::span<const std::byte> frame);
  [[nodiscard]] bool has_card() const { return card_ != nullptr; }

 private:
  Bytes perform(const Message& request);
  void open(const Opening& opening);

  SimulationOptions options_;
  std::unique_ptr<Transport> card_;
  sim::Packet reply_;
};

}  // namespace starling::remote
