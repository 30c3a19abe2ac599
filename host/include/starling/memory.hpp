// Buffers in card memory, and the ways in and out of them. docs/memory.md has examples.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "starling/device.hpp"
#include "starling/timeline.hpp"

namespace starling {

/// Owns a run of card memory, which starts at a multiple of 4 KiB and holds whatever was there before.
/// It must outlive the jobs that use it.
class Buffer {
 public:
  /// Throws InputError if the card has no memory, or the bank no such room.
  Buffer(Device& device, std::uint64_t bytes, std::uint32_t bank = 0);

  /// What an engine's AXI4 master calls its first byte.
  [[nodiscard]] std::uint64_t address() const { return region_->address; }
  [[nodiscard]] std::uint64_t size() const { return region_->bytes; }
  [[nodiscard]] Region whole() const { return *region_; }
  /// Throws InputError for a part that does not lie inside.
  [[nodiscard]] Region part(std::uint64_t offset, std::uint64_t bytes) const;

 private:
  std::shared_ptr<const Region> region_;
};

/// Queue the jobs that move any number of bytes to or from `offset`, a multiple of 64. The bytes must outlive the ring.
void upload(JobRing& ring, const Buffer& buffer, std::span<const std::byte> bytes, std::uint64_t offset = 0);
void download(JobRing& ring, const Buffer& buffer, std::span<std::byte> bytes, std::uint64_t offset = 0);

/// The same, and wait.
Timing upload(Device& device, const Buffer& buffer, std::span<const std::byte> bytes, std::uint64_t offset = 0);
Timing download(Device& device, const Buffer& buffer, std::span<std::byte> bytes, std::uint64_t offset = 0);

}  // namespace starling
