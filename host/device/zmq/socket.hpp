// What the client and the server both ask of ZeroMQ.
#pragma once

#include <cerrno>
#include <span>
#include <zmq.hpp>

#include "host/device/zmq/protocol.hpp"

namespace starling::remote {

inline zmq::socket_t make_socket(zmq::context_t& context, zmq::socket_type type) {
  zmq::socket_t socket(context, type);
  socket.set(zmq::sockopt::linger, 0);
  socket.set(zmq::sockopt::maxmsgsize, std::int64_t{sizeof(Header) + kMaxBodyBytes + 64});  // CURVE adds 33
  socket.set(zmq::sockopt::sndhwm, int{4 * kWindow});
  socket.set(zmq::sockopt::rcvhwm, int{4 * kWindow});
  return socket;
}

inline std::span<const std::byte> bytes_in(const zmq::message_t& frame) {
  return {frame.data<std::byte>(), frame.size()};
}

/// Repeats a ZeroMQ call that a signal cut short.
template <typename Call>
auto despite_signals(Call&& call) {
  for (;;) {
    try {
      return call();
    } catch (const zmq::error_t& error) {
      if (error.num() != EINTR) throw;
    }
  }
}

}  // namespace starling::remote
