#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "starling/device.hpp"

namespace starling {

/// Replaces `words` with a reply's 32-bit values.
inline void read_words(const Reply& reply, std::vector<std::uint32_t>& words) {
  if (reply.payload.size() % 4 != 0) throw DeviceError(DeviceError::Kind::protocol, "the reply is not whole words");
  words.resize(reply.payload.size() / 4);
  if (!words.empty()) std::memcpy(words.data(), reply.payload.data(), reply.payload.size());
}

}  // namespace starling
