#pragma once

#include <cstdint>

#include "sim/axi_checker.hpp"
#include "sim/loaded_card.hpp"
#include "sim/noise.hpp"

namespace starling::sim {

/// XDMA's AXI4-Lite master. Both streams rest during an access.
class RegisterPort {
 public:
  static constexpr std::uint32_t kWindowBytes = 0x2000;

  RegisterPort(LoadedCard& card, Noise noise) : card_(card), noise_(noise) {}
  std::uint32_t read(std::uint32_t address);
  void write(std::uint32_t address, std::uint32_t value);
  /// Lets an access that a fault cut short run out, so that its answer is not taken for the next one's.
  void abandon();

 private:
  void begin(std::uint32_t address);
  std::uint32_t next_gap() { return noise_.gap(Noise::Purpose::register_gap, gaps_++); }
  void clock(std::uint32_t elapsed);

  LoadedCard& card_;
  Noise noise_;
  AxiLiteChecker checker_;
  std::uint64_t gaps_ = 0;
  bool open_ = false;
};

}  // namespace starling::sim
