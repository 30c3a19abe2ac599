#include <array>
#include <bit>

#include "host/engines/scoring/words.hpp"
#include "starling/murmur2.hpp"
#include "starling/scoring.hpp"

namespace starling {
namespace {

static_assert(std::endian::native == std::endian::little, "BloomFilter::bytes() shows 32-bit words as bytes");

std::array<std::uint32_t, 2> bits_of(std::uint32_t id) {
  const auto key = std::as_bytes(std::span(&id, 1)).first(scoring::kIdBits / 8);
  const std::uint32_t p = murmur2(key, BloomFilter::kFirstSeed);
  const std::uint32_t q = murmur2(key, BloomFilter::kSecondSeed);
  return {p % BloomFilter::kBits, (p + q) % BloomFilter::kBits};
}

}  // namespace

BloomFilter::BloomFilter(const Profile& profile) : bits_(kBits / 32) {
  for (const ProfileEntry& entry : profile) {
    scoring::check_profile_id(entry.id);
    for (const std::uint32_t bit : bits_of(entry.id)) bits_[bit / 32] |= 1U << bit % 32;
  }
}

bool BloomFilter::flags(Word word) const {
  const auto is_set = [&](std::uint32_t bit) { return (bits_[bit / 32] >> bit % 32 & 1) != 0; };
  const auto [first, second] = bits_of(scoring::id_of(word));
  return is_set(first) && is_set(second);
}

}  // namespace starling
