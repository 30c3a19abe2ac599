// The far side of a connection, speaking raw frames.
#pragma once

#include <fstream>
#include <optional>
#include <zmq.hpp>

#include "host/device/zmq/opening.hpp"
#include "host/device/zmq/protocol.hpp"

namespace starling::test {

class RawClient {
 public:
  explicit RawClient(const std::string& endpoint) {
    socket_.set(zmq::sockopt::rcvtimeo, 20'000);
    socket_.set(zmq::sockopt::linger, 0);
    socket_.connect(endpoint);
  }

  void post(const remote::Bytes& frame, zmq::send_flags flags = zmq::send_flags::none) {
    socket_.send(zmq::buffer(frame), flags);
  }

  /// The cause if the next answer is a failure; empty if it is a success.
  std::string refusal() {
    for (zmq::message_t frame; socket_.recv(frame);) {
      const remote::Message answer = remote::decode({frame.data<std::byte>(), frame.size()});
      if (answer.header.type == remote::Type::done) return "";
      if (answer.header.type == remote::Type::failed) return remote::text_of(answer);
    }
    throw std::runtime_error("the server gave no answer");
  }

  std::string refusal_of(const remote::Bytes& frame) {
    post(frame);
    return refusal();
  }

  std::string open(std::string_view card) {
    const remote::Opening opening(card, {});
    return refusal_of(remote::encode(remote::Type::open, 0, 0, remote::bytes_of(opening)));
  }

  /// Sends the frame, and says whether the server then hangs up.
  bool is_dropped_for(const remote::Bytes& frame) {
    if (zmq_socket_monitor(socket_.handle(), "inproc://events", ZMQ_EVENT_DISCONNECTED) != 0) throw zmq::error_t();
    zmq::socket_t events(context_, zmq::socket_type::pair);
    events.set(zmq::sockopt::rcvtimeo, 20'000);
    events.connect("inproc://events");
    post(frame);
    zmq::message_t event;
    const bool dropped = events.recv(event).has_value();
    zmq_socket_monitor(socket_.handle(), nullptr, 0);
    return dropped;
  }

 private:
  zmq::context_t context_;
  zmq::socket_t socket_{context_, zmq::socket_type::dealer};
};

inline remote::Bytes of_another_version(remote::Bytes frame) {
  frame.at(offsetof(remote::Header, version)) = std::byte{99};
  return frame;
}

/// A number from /proc/PID/status, such as "VmRSS:" in KiB or "Threads:".
inline std::uint64_t process_status(int pid, std::string_view field) {
  std::ifstream status("/proc/" + std::to_string(pid) + "/status");
  std::uint64_t value = 0;
  for (std::string word; status >> word;) {
    if (word == field && status >> value) return value;
  }
  throw std::runtime_error("no such process or field");
}

}  // namespace starling::test
