// The rules that a card's outputs must keep. Each check sees the pins just before a clock, and names a broken rule.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "sim/card/abi.hpp"

namespace starling::sim {

/// The `tkeep` of a beat with 1 to 64 bytes.
constexpr std::uint64_t keep_mask(std::uint64_t bytes) { return ~std::uint64_t{0} >> (64 - bytes); }

/// AXI4-Stream's handshake, and XDMA's rules for `tkeep` on C2H.
class C2hChecker {
 public:
  explicit C2hChecker(std::uint32_t stream_bytes) : stream_bytes_(stream_bytes) {}

  [[nodiscard]] const char* check(const CardPins& pins) {
    return pins.out.c2h_valid || waiting_ ? check_beat(pins) : nullptr;
  }

 private:
  const char* check_beat(const CardPins& pins);

  std::uint32_t stream_bytes_;
  bool waiting_ = false;
  bool last_ = false;
  std::uint64_t keep_ = 0;
  std::array<std::byte, 64> data_{};
};

/// AXI4-Lite, for a master with one access at a time.
class AxiLiteChecker {
 public:
  [[nodiscard]] const char* check(const CardPins& pins);

 private:
  bool address_written_ = false;
  bool data_written_ = false;
  bool address_read_ = false;
  bool response_waits_ = false;
  bool read_waits_ = false;
  std::uint32_t read_data_ = 0;
};

}  // namespace starling::sim
