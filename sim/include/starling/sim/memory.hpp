// A board's DRAM. The model's method is in docs/memory.md.
#pragma once

#include <cstdint>
#include <string>

namespace starling::sim {

/// The times default to those of a 4 Gbit DDR3-1600 chip.
struct MemoryConfig {
  std::uint32_t banks = 0;      ///< Independent memories, one after another in the card's addresses; 0 for none.
  std::uint32_t mebibytes = 0;  ///< Of each.
  std::uint32_t data_bits = 64;
  std::uint32_t mega_transfers = 1600;
  std::uint32_t chip_banks = 8;  ///< Rows that can be open at once.
  std::uint32_t columns = 1024;
  double cl_ns = 13.75;
  double rcd_ns = 13.75;
  double rp_ns = 13.75;
  double ras_ns = 35;
  double wr_ns = 15;
  double wtr_ns = 7.5;
  double rfc_ns = 260;
  double refi_ns = 7800;
  double latency_ns = 150;  ///< Through the interconnect, the controller and its PHY, there and back.

  [[nodiscard]] std::uint64_t bank_bytes() const { return std::uint64_t{mebibytes} << 20; }
  [[nodiscard]] std::uint64_t bytes() const { return banks * bank_bytes(); }
  /// Of one bank, in 10^9 bytes/s.
  [[nodiscard]] double peak_gbps() const { return data_bits / 8.0 * mega_transfers / 1000; }
};

/// What is wrong with the settings; empty if nothing is.
[[nodiscard]] std::string find_fault(const MemoryConfig& memory);

}  // namespace starling::sim
