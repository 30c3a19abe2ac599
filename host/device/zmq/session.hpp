#pragma once

#include <memory>
#include <span>
#include <stop_token>

#include "host/device/zmq/opening.hpp"
#include "host/device/zmq/protocol.hpp"

namespace starling::remote {

/// One client's card, and the meaning of each request. It knows nothing of sockets or threads.
class Session {
 public:
  /// Once `abandoned` is set, a job in progress ends early.
  explicit Session(SimulationOptions options, std::stop_token abandoned = {})
      : options_(std::move(options)), abandoned_(std::move(abandoned)) {}

  /// Any bytes at all get one answer; what goes wrong comes back as a `failed` message.
  [[nodiscard]] Bytes answer(std::span<const std::byte> frame);
  [[nodiscard]] bool has_card() const { return card_ != nullptr; }

 private:
  Bytes perform(const Message& request);
  void open(const Opening& opening);
  void feed(std::span<const std::byte> data);

  SimulationOptions options_;
  std::stop_token abandoned_;
  std::unique_ptr<Transport> card_;
  sim::Packet reply_;
};

}  // namespace starling::remote
