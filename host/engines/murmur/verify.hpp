#pragma once

#include <fmt/format.h>

#include "starling/murmur.hpp"
#include "starling/murmur2.hpp"

namespace starling {

/// Throws CheckError unless `hashes`, from `first` on, are those of `keys`.
inline void verify_hashes(const Keys& keys, std::uint32_t seed, std::span<const std::uint32_t> hashes,
                          std::size_t first) {
  if (hashes.size() != first + keys.size()) throw CheckError("there is not one hash for each key");
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::uint32_t expected = murmur2(keys[i], seed);
    if (hashes[first + i] == expected) continue;
    throw CheckError(fmt::format("key {} ({} bytes): the card gave {:#010x}, and the CPU {:#010x}", first + i,
                                 keys[i].size(), hashes[first + i], expected));
  }
}

}  // namespace starling
