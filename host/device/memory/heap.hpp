#pragma once

#include <cstdint>
#include <map>
#include <mutex>

#include "starling/sim/memory.hpp"

namespace starling {

/// Which parts of a card's memory are taken. First fit, in whole pages of 4 KiB.
class Heap {
 public:
  explicit Heap(const sim::MemoryConfig& memory) : memory_(memory) {}

  /// Throws InputError.
  std::uint64_t take(std::uint64_t bytes, std::uint32_t bank);
  void release(std::uint64_t address);

 private:
  sim::MemoryConfig memory_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::uint64_t> ends_;  // by start
};

}  // namespace starling
