// How long a card would take over some work.
#pragma once

#include "starling/advise_verdict.hpp"

namespace starling::advise {

inline constexpr double kBramBytes = 4096;      ///< Of a BRAM36, without its parity bits.
inline constexpr double kOffChipAccessNs = 20;  ///< Between random accesses to DDR3, with many under way.
inline constexpr double kOffChipLatencyNs = 150;

/// One direction of the link, as a straight line through two transfers of the link model.
struct LinkLine {
  [[nodiscard]] double ns(double bytes) const { return latency_ns + bytes / gbps; }

  double latency_ns = 0;
  double gbps = 0;
};

class DeviceModel {
 public:
  explicit DeviceModel(const Target& target);

  /// Fills in the times, the bound and the region's speed-ups, for a problem with `scale` times the operations.
  [[nodiscard]] Verdict time(const Work& work, double scale = 1) const;

  [[nodiscard]] const LinkLine& link_in() const { return in_; }
  [[nodiscard]] const LinkLine& link_out() const { return out_; }
  /// The least in which the part's DSPs and LUTs can do these.
  [[nodiscard]] double operator_ns(const OpCounts& ops) const;

 private:
  [[nodiscard]] double port_ns(const Accesses& accesses, double table_bytes) const;

  Target target_;
  double clock_ns_;
  double on_chip_bytes_;
  LinkLine in_, out_;
  double duplex_gbps_;  ///< Each way, when both are busy.
};

}  // namespace starling::advise
