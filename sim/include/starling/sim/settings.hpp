// What a simulation takes and gives, as plain data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace starling::sim {

/// The most that one packet may hold, in either direction.
inline constexpr std::uint64_t kMaxPacketBytes = std::uint64_t{1} << 28;

/// How the world treats the card. The same values give the same cycles.
struct Conditions {
  /// Any seed but 0 gives random stalls on every bus, descriptors of odd sizes, rubbish in the bytes that `tkeep`
  /// leaves out, and random power-on values in registers and memories.
  std::uint32_t stall_seed = 0;
  /// A job fails as stalled after this many clocks on which no data moved.
  std::uint32_t patience_cycles = 4'000'000;
  /// Makes the DMA of the card's Nth job (from 1; 0 for none) hang after `hang_cycle` clocks, if it lasts that long.
  /// The job fails as stalled, and the card is reset in the middle of its work.
  std::uint32_t hang_job = 0;
  std::uint32_t hang_cycle = 0;
};

struct Waves {
  std::filesystem::path path;  ///< An FST file; empty for none.
  std::uint64_t from_cycle = 0;
};

/// One job on the modelled link, in nanoseconds from its doorbell.
struct JobTiming {
  std::uint64_t cycles = 0;  ///< `end_ns` in card clocks.
  double first_in_ns = 0;    ///< The card takes its first beat.
  double last_in_ns = 0;
  double first_out_ns = 0;
  double end_ns = 0;  ///< The host can see that the reply is complete.
};

struct Packet {
  std::vector<std::byte> bytes;
  JobTiming timing;
};

}  // namespace starling::sim
