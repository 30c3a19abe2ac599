// Hashing keys on the card's MurmurHash2 engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "starling/device.hpp"
#include "starling/timeline.hpp"

namespace starling {

/// A batch of keys, back to back. A key has fewer than 2^32 bytes, as in MurmurHash2 itself.
class Keys {
 public:
  void add(std::span<const std::byte> key);
  void add(std::string_view key) { add(std::as_bytes(std::span(key))); }
  void clear();

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::span<const std::byte> operator[](std::size_t index) const {
    return {bytes_.data() + starts_[index], starts_[index + 1] - starts_[index]};
  }
  /// The bytes of key `first` and all after it.
  [[nodiscard]] std::size_t bytes_from(std::size_t first) const { return bytes_.size() - starts_[first]; }

 private:
  std::vector<std::byte> bytes_;
  std::vector<std::size_t> starts_{0};
};

struct HashOptions {
  std::uint32_t seed = 0;
  bool verify = false;                 ///< Check every hash against the CPU reference, and throw CheckError.
  std::size_t buffer_bytes = 1 << 19;  ///< Of one job.
};

struct HashResult {
  std::vector<std::uint32_t> hashes;  ///< In the keys' order.
  std::uint64_t key_bytes = 0;
  Timing timing;
};

/// The device must hold the "murmur" engine, and run no other job meanwhile: a long key spans several.
[[nodiscard]] HashResult hash_keys(Device& device, const Keys& keys, const HashOptions& options = {});

/// The same for more keys than memory should hold. `next_batch` gives null at the end.
[[nodiscard]] HashResult hash_keys(Device& device, const std::function<const Keys*()>& next_batch,
                                   const HashOptions& options = {});

}  // namespace starling
