#pragma once

#include <cstdint>
#include <vector>

#include "starling/sim/memory.hpp"

namespace starling::sim {

/// When one DDR memory moves each burst. Its controller serves requests in their order, keeps rows open, and maps
/// addresses as row, bank, column. Times are nanoseconds.
class Dram {
 public:
  /// When the data is on the memory's pins.
  struct Slot {
    double begin;
    double end;
  };

  explicit Dram(const MemoryConfig& config);
  /// `now` must not go back from one call to the next.
  Slot access(std::uint64_t address, std::uint64_t bytes, bool write, double now);

 private:
  static constexpr std::uint64_t kClosed = UINT64_MAX;
  struct Bank {
    std::uint64_t row = kClosed;
    double may_close_at = 0;
  };

  Slot access_row(std::uint64_t page, std::uint64_t bursts, bool write, double now);
  void refresh_until(double now);

  MemoryConfig config_;
  std::uint64_t burst_bytes_;
  std::uint64_t row_bytes_;
  double burst_ns_;
  std::vector<Bank> banks_;
  double command_at_ = 0;  // the earliest next read or write command
  double refresh_at_;
  bool wrote_last_ = false;
};

}  // namespace starling::sim
