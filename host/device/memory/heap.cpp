#include "host/device/memory/heap.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "starling/error.hpp"

namespace starling {

std::uint64_t Heap::take(std::uint64_t bytes, std::uint32_t bank) {
  constexpr std::uint64_t kPageBytes = 4096;
  if (bank >= memory_.banks) {
    throw InputError(fmt::format("there is no memory bank {}: the board has {}", bank, memory_.banks));
  }
  const std::lock_guard lock(mutex_);
  const std::uint64_t bank_end = (bank + 1) * memory_.bank_bytes();
  std::uint64_t largest = 0;
  for (std::uint64_t start = bank * memory_.bank_bytes(); start < bank_end;) {
    const auto next = ends_.lower_bound(start);
    const bool last = next == ends_.end() || next->first >= bank_end;
    const std::uint64_t room = (last ? bank_end : next->first) - start;
    if (room > 0 && room >= bytes) {
      ends_[start] = start + std::max(kPageBytes, (bytes + kPageBytes - 1) / kPageBytes * kPageBytes);
      return start;
    }
    largest = std::max(largest, room);
    start = last ? bank_end : next->second;
  }
  throw InputError(
      fmt::format("a buffer of {} bytes does not fit in the card's memory: bank {} has {} MiB, and its "
                  "largest free run {} bytes",
                  bytes, bank, memory_.mebibytes, largest));
}

void Heap::release(std::uint64_t address) {
  const std::lock_guard lock(mutex_);
  ends_.erase(address);
}

}  // namespace starling
