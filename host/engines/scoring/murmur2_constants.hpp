// What the scalar and the vector MurmurHash2 share.
#pragma once

#include <cstdint>

namespace starling::scoring {

inline constexpr std::uint32_t kMurmurMultiplier = 0x5bd1e995;
inline constexpr int kMurmurBlockShift = 24;
inline constexpr int kMurmurFirstFinalShift = 13;
inline constexpr int kMurmurSecondFinalShift = 15;

}  // namespace starling::scoring
