#include "starling/murmur2.hpp"

#include "host/engines/scoring/murmur2_constants.hpp"

namespace starling {
namespace {

std::uint32_t byte_at(std::span<const std::byte> bytes, std::size_t index) {
  return std::to_integer<std::uint32_t>(bytes[index]) << 8 * index;
}

}  // namespace

std::uint32_t murmur2(std::span<const std::byte> key, std::uint32_t seed) {
  using namespace scoring;
  std::uint32_t hash = seed ^ static_cast<std::uint32_t>(key.size());
  for (; key.size() >= 4; key = key.subspan(4)) {
    std::uint32_t block = (byte_at(key, 0) | byte_at(key, 1) | byte_at(key, 2) | byte_at(key, 3)) * kMurmurMultiplier;
    block = (block ^ block >> kMurmurBlockShift) * kMurmurMultiplier;
    hash = hash * kMurmurMultiplier ^ block;
  }
  if (!key.empty()) {
    for (std::size_t i = 0; i < key.size(); ++i) hash ^= byte_at(key, i);
    hash *= kMurmurMultiplier;
  }
  hash = (hash ^ hash >> kMurmurFirstFinalShift) * kMurmurMultiplier;
  return hash ^ hash >> kMurmurSecondFinalShift;
}

}  // namespace starling
