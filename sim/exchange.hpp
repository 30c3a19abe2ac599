#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "sim/axi_checker.hpp"
#include "sim/dma.hpp"
#include "sim/loaded_card.hpp"
#include "sim/noise.hpp"
#include "starling/sim/settings.hpp"

namespace starling::sim {

/// One packet in and one out, clock by clock: drives the card's two streams at the times that the DMA model gives.
class Exchange {
 public:
  /// The DMA hangs `hang_at` clocks in.
  Exchange(LoadedCard& card, const LinkConfig& link, double clock_mhz, const Conditions& conditions,
           std::uint64_t bytes, std::uint64_t hang_at);

  /// Runs until more input is needed, or to the end of the reply, which gives true.
  bool run(std::span<const std::byte> input);
  [[nodiscard]] Packet take_reply() { return std::move(reply_); }

 private:
  bool prepare_beat(std::span<const std::byte>& input);
  bool assemble_beat(std::span<const std::byte>& input, std::uint64_t size);
  void accept_beat(std::span<const std::byte>& input);
  void collect_beat();
  void note_progress();
  void wait_for_memory();
  [[noreturn]] void give_up() const;
  [[nodiscard]] double now_ns() const { return static_cast<double>(cycle_) * period_ns_; }
  [[nodiscard]] std::int64_t cycle_at(double ns) const { return static_cast<std::int64_t>(ns * clocks_per_ns_) + 1; }

  LoadedCard& card_;
  Noise noise_;
  Link link_;
  C2hChannel c2h_;  // before h2c_, so that both fetch descriptors before data is asked for
  H2cChannel h2c_;
  C2hChecker checker_;
  const double period_ns_;
  const double clocks_per_ns_;
  const std::uint64_t beat_bytes_;
  const std::uint64_t bytes_;
  const std::int64_t patience_;
  const std::int64_t hang_at_;

  std::int64_t cycle_ = 0;
  std::int64_t deadline_ = 0;
  std::int64_t extensions_ = 0;
  std::int64_t offer_from_ = 0;
  std::int64_t ready_from_ = 0;
  std::uint64_t taken_ = 0;      // bytes that the card has
  std::uint64_t beat_end_ = 0;   // equals taken_ while no beat is prepared
  std::uint64_t burst_end_ = 0;  // up to here, full beats follow one another with nothing to work out
  std::uint64_t assembled_ = 0;
  std::array<std::byte, 64> beat_{};
  bool replied_ = false;
  Packet reply_;
};

}  // namespace starling::sim
