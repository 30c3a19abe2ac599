// MurmurHash2 on the CPU: the reference for the hash and Bloom engines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace starling {

/// Austin Appleby's 32-bit MurmurHash2, with little-endian blocks on every machine. The key needs no alignment.
[[nodiscard]] std::uint32_t murmur2(std::span<const std::byte> key, std::uint32_t seed);

}  // namespace starling
