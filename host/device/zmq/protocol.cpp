#include "host/device/zmq/protocol.hpp"

#include <fmt/format.h>

#include <string_view>

namespace starling::remote {
namespace {

using Kind = DeviceError::Kind;
constexpr std::uint64_t kInputErrorCode = 100;  // beside the values of Kind

}  // namespace

Bytes encode(Type type, std::uint64_t first, std::uint64_t second, std::span<const std::byte> body) {
  const Header header{.type = type, .first = first, .second = second};
  Bytes frame;
  frame.reserve(sizeof header + body.size());
  frame.resize(sizeof header);
  std::memcpy(frame.data(), &header, sizeof header);
  frame.insert(frame.end(), body.begin(), body.end());
  return frame;
}

Message decode(std::span<const std::byte> frame) {
  Header header{.magic = 0};
  if (frame.size() >= sizeof header) std::memcpy(&header, frame.data(), sizeof header);
  if (header.magic != kMagic) throw DeviceError(Kind::protocol, "a message is not of Starling's protocol");
  if (header.version != kVersion) {
    throw DeviceError(Kind::protocol, fmt::format("a message has protocol version {}, and its receiver speaks {}",
                                                  header.version, kVersion));
  }
  if (header.type > Type::reset) throw DeviceError(Kind::protocol, "a message is of an unknown type");
  return {header, frame.subspan(sizeof header)};
}

Bytes encode_failure(const std::exception& error) {
  auto code = static_cast<std::uint64_t>(Kind::lost);
  if (const auto* device = dynamic_cast<const DeviceError*>(&error)) code = static_cast<std::uint64_t>(device->kind());
  if (dynamic_cast<const InputError*>(&error) != nullptr) code = kInputErrorCode;
  const std::string_view text = error.what();
  return encode(Type::failed, code, 0, std::as_bytes(std::span(text)));
}

std::string text_of(const Message& failure) {
  return {reinterpret_cast<const char*>(failure.body.data()), failure.body.size()};
}

void raise(const Message& failure) {
  const std::string text = text_of(failure);
  const std::uint64_t code = failure.header.first;
  if (code == kInputErrorCode) throw InputError(text);
  throw DeviceError(code <= static_cast<std::uint64_t>(Kind::cancelled) ? static_cast<Kind>(code) : Kind::protocol,
                    text);
}

}  // namespace starling::remote
