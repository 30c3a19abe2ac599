// A PCIe link, and what its packets cost. The method is in docs/timing.md.
#pragma once

#include <cstdint>
#include <string>

namespace starling::sim {

struct LinkConfig {
  std::uint32_t generation = 2;
  std::uint32_t lanes = 4;
  std::uint32_t max_payload = 256;       ///< MPS.
  std::uint32_t max_read_request = 512;  ///< MRRS.
  std::uint32_t address_bits = 64;
  std::uint32_t read_tags = 32;
  std::uint32_t descriptor_bytes = 65536;  ///< How much of a host buffer is contiguous.
  std::uint32_t round_trip_ns = 850;       ///< From a read request to its first completion.
  double h2c_limit_gbps = 0;               ///< A ceiling below the link's own, or 0 for none.
  double c2h_limit_gbps = 0;
};

/// What is wrong with the settings; empty if nothing is.
[[nodiscard]] std::string find_fault(const LinkConfig& link);

/// Bytes a nanosecond (10^9 bytes/s) that acks, credit updates and skips leave to TLPs, in each direction.
[[nodiscard]] double tlp_gbps(const LinkConfig& link);

/// What a TLP puts on the wire beside its payload: framing, sequence number, header and CRC.
inline constexpr std::uint32_t kCompletionOverhead = 20;
[[nodiscard]] inline std::uint32_t request_overhead(const LinkConfig& link) {
  return link.address_bits == 64 ? 24 : 20;
}

/// The payload rate of an endless transfer in one direction.
[[nodiscard]] double peak_h2c_gbps(const LinkConfig& link);
[[nodiscard]] double peak_c2h_gbps(const LinkConfig& link);

/// Bytes on the wire, overhead included.
struct WireBytes {
  std::uint64_t read_requests = 0;
  std::uint64_t completions = 0;
  std::uint64_t writes = 0;
  std::uint64_t descriptors = 0;  ///< Their fetches and write-backs, in both directions.
};

struct LinkMeasurement {
  double h2c_ns = 0;  ///< From the doorbell to the last byte's arrival; 0 if nothing went that way.
  double c2h_ns = 0;
  WireBytes wire;
};

inline constexpr std::uint64_t kMaxMeasuredBytes = std::uint64_t{1} << 34;

/// Runs a transfer each way at once through the DMA model, to and from a card that never makes it wait.
/// The host's buffers start `misalignment` bytes into a page.
[[nodiscard]] LinkMeasurement measure_link(const LinkConfig& link, std::uint64_t h2c_bytes, std::uint64_t c2h_bytes,
                                           std::uint32_t misalignment = 0);

}  // namespace starling::sim
