// The messages between a client and `starling serve`. docs/protocol.md describes the conversation.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <span>
#include <string>
#include <vector>

#include "starling/device.hpp"

namespace starling::remote {

inline constexpr std::uint32_t kMagic = 0x5A525453;  // "STRZ"
inline constexpr std::uint16_t kVersion = 1;
inline constexpr std::size_t kMaxBodyBytes = 1 << 20;
/// Requests that a client may have unanswered. With kMaxBodyBytes, it bounds what either side queues.
inline constexpr std::size_t kWindow = 8;
inline constexpr std::chrono::milliseconds kHeartbeatPeriod{200};
inline constexpr int kMissedHeartbeats = 7;

enum class Type : std::uint16_t {
  // The answers keep their numbers in every version, so that a mismatch can be told.
  done,
  failed,
  heartbeat,
  open,
  close,
  read,
  write,
  start,
  data,
  receive,
  fetch,
  reset,
};

struct Header {
  std::uint32_t magic = kMagic;
  std::uint16_t version = kVersion;
  Type type = Type::done;
  std::uint64_t first = 0;
  std::uint64_t second = 0;
};
static_assert(sizeof(Header) == 24);

static_assert(sizeof(sim::JobTiming) == 40);

/// A header and a body, as one ZeroMQ frame.
using Bytes = std::vector<std::byte>;

struct Message {
  Header header;
  std::span<const std::byte> body;
};

[[nodiscard]] Bytes encode(Type type, std::uint64_t first = 0, std::uint64_t second = 0,
                           std::span<const std::byte> body = {});
/// Throws DeviceError (`protocol`) for anything but a message of this version. The body points into `frame`.
[[nodiscard]] Message decode(std::span<const std::byte> frame);

/// A `failed` message, which raise() turns back into the same type of error.
[[nodiscard]] Bytes encode_failure(const std::exception& error);
[[noreturn]] void raise(const Message& failure);
[[nodiscard]] std::string text_of(const Message& failure);

template <typename Plain>
std::span<const std::byte> bytes_of(const Plain& plain) {
  return std::as_bytes(std::span(&plain, 1));
}

template <typename Plain>
Plain body_as(const Message& message) {
  if (message.body.size() != sizeof(Plain)) throw DeviceError(DeviceError::Kind::protocol, "a body of the wrong size");
  Plain plain;
  std::memcpy(&plain, message.body.data(), sizeof plain);
  return plain;
}

}  // namespace starling::remote
