#pragma once

#include <cstdint>

namespace starling::sim {

/// Seeded misbehaviour. Each choice is a function of the seed, its purpose and a place in the job, so it cannot depend
/// on how the host cut the job up or when the pieces came. With seed 0 there is none.
class Noise {
 public:
  enum class Purpose : std::uint64_t {
    h2c_gap,
    c2h_gap,
    register_gap,
    descriptor,
    address,
    rubbish,
    memory_request,
    memory_read,
    memory_write
  };

  explicit Noise(std::uint32_t seed) : seed_(seed) {}
  [[nodiscard]] bool enabled() const { return seed_ != 0; }

  [[nodiscard]] std::uint64_t draw(Purpose purpose, std::uint64_t place) const {
    // SplitMix64's output function.
    std::uint64_t x = (seed_ << 32 | static_cast<std::uint64_t>(purpose)) + (place + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
  }

  /// Idle clocks before the transfer at `place`. Calm, busy and choked stretches take turns, because some faults need
  /// beats back to back, and others need every queue full.
  [[nodiscard]] std::uint32_t gap(Purpose purpose, std::uint64_t place) const {
    if (!enabled()) return 0;
    const std::uint64_t weather = draw(purpose, ~(place / 1024)) % 4;
    const std::uint64_t dice = draw(purpose, place);
    if (weather == 0 || dice % 8 >= weather * 2) return 0;
    return 1 + (dice >> 8) % ((dice >> 32) % 32 == 0 ? 128 : 4);
  }

 private:
  std::uint64_t seed_;
};

}  // namespace starling::sim
