#include "host/advise/device_model.hpp"

#include <algorithm>
#include <cmath>

#include "host/advise/operators.hpp"

namespace starling::advise {
namespace {

constexpr double kShortTransfer = 64;
constexpr double kLongTransfer = 1 << 22;
constexpr double kPortsOfABram = 2;
/// Overlap works in pieces, each this share of the block RAM: the first must arrive before the engine starts, and the
/// last leaves after it ends. These two are fitted to the co-simulation.
constexpr double kPieceShare = 1.0 / 96;
constexpr double kFewestPieces = 2;

LinkLine fit(double short_ns, double long_ns, double stream_gbps) {
  const double gbps = (kLongTransfer - kShortTransfer) / (long_ns - short_ns);
  return {short_ns - kShortTransfer / gbps, std::min(gbps, stream_gbps)};
}

}  // namespace

DeviceModel::DeviceModel(const Target& target)
    : target_(target), clock_ns_(1000 / target.board.clock_mhz), on_chip_bytes_(target.bram36 * kBramBytes) {
  const sim::LinkConfig& link = target.board.link;
  const double stream_gbps = target.board.stream_bits / 8.0 / clock_ns_;
  in_ = fit(sim::measure_link(link, kShortTransfer, 0).h2c_ns, sim::measure_link(link, kLongTransfer, 0).h2c_ns,
            stream_gbps);
  out_ = fit(sim::measure_link(link, 0, kShortTransfer).c2h_ns, sim::measure_link(link, 0, kLongTransfer).c2h_ns,
             stream_gbps);
  const sim::LinkMeasurement both = sim::measure_link(link, kLongTransfer, kLongTransfer);
  duplex_gbps_ = std::min({kLongTransfer / std::max(both.h2c_ns, both.c2h_ns), in_.gbps, out_.gbps});
  host_memory_ = time_host_memory(link, in_.gbps);
  off_chip_ = target.board.memory.banks > 0 ? time_card_memory(target.board.memory) : host_memory_;
}

double DeviceModel::operator_ns(const OpCounts& ops) const {
  double dsps = 0;
  double luts = 0;
  for (const Operator& cost : kOperators) {
    // A DSP adds its own product to a sum for nothing.
    const std::uint64_t free = cost.op == Op::add ? std::min(ops[Op::add], ops[Op::mul8] + ops[Op::mul16]) : 0;
    dsps += cost.dsps * ops[cost.op];
    luts += cost.luts * (ops[cost.op] - free);
  }
  return clock_ns_ * std::max(dsps / target_.dsps, luts / target_.luts);
}

double DeviceModel::port_ns(const Accesses& accesses, const Placement& placed, const OffChip& memory) const {
  const double walking_ns = clock_ns_ * accesses.irregular / (kPortsOfABram * target_.bram36);
  double off_chip_ns = placed.all_fits ? 0 : accesses.row_starts * memory.read_ns + accesses.row_bytes / memory.gbps;
  if (!placed.tables_fit) {
    off_chip_ns += accesses.random_reads * memory.read_ns + accesses.random_writes * memory.write_ns;
    return std::max(walking_ns, off_chip_ns);
  }
  // Each copy of the tables serves reads of its own, but must take every write.
  const double kept = placed.all_fits ? placed.all_bytes : placed.table_bytes;
  const double copies = std::floor(on_chip_bytes_ / std::max(kept, kBramBytes));
  const double reads = accesses.random_reads + (placed.all_fits ? accesses.row_starts : 0);
  return std::max({walking_ns, off_chip_ns, clock_ns_ * (reads / copies + accesses.random_writes) / kPortsOfABram});
}

double DeviceModel::dependence_ns(const Work& work, double data_scale, const Placement& placed,
                                  const OffChip& memory) const {
  const double clocks =
      std::max(work.chain.clocks, work.table_byte_clocks * data_scale / std::max(placed.all_bytes, on_chip_bytes_));
  const double waits = (placed.tables_fit ? 0 : work.chain.lookups) + (placed.all_fits ? 0 : work.chain.rows);
  // Executions that must take turns also wait in turn.
  const double turns = clocks / std::max(work.chain.clocks, 1.0);
  return clock_ns_ * clocks + memory.latency_ns * waits * std::max(turns, 1.0);
}

Verdict DeviceModel::time(const Work& work, double scale) const {
  const double calls = work.calls;
  const double data_scale = std::pow(scale, work.growth);
  const double table = (work.table_bytes + work.row_table_bytes) * data_scale;
  const Placement placed{work.table_bytes * data_scale, table, work.table_bytes * data_scale <= on_chip_bytes_,
                         table <= on_chip_bytes_};
  const OffChip& memory = table <= target_.board.memory.bytes() ? off_chip_ : host_memory_;
  const double out = work.moved_out * data_scale / calls;
  double in = work.moved_in * data_scale / calls;
  // Input that is used many times but does not fit, double-buffered, is worked in blocks, and each block's is sent.
  const double growth = std::max(work.growth, 0.5);
  const double overflow = 2 * in / on_chip_bytes_;
  if (overflow > 1 && placed.all_fits) in *= std::pow(overflow, 1 / growth - 1);

  Verdict verdict{.table_on_chip = placed.all_fits};
  const double to_ms = 1e-6;
  // Some boards' memory is slower than their link.
  const double storing_ns = placed.all_fits ? 0 : std::min(in, table) * std::max(0.0, 1 / memory.gbps - 1 / in_.gbps);
  verdict.transfer_in_ms = to_ms * calls * (in_.ns(in) + storing_ns);
  verdict.transfer_out_ms = to_ms * calls * out_.ns(out);
  verdict.operators_ms = to_ms * scale * operator_ns(work.ops);
  verdict.memory_ports_ms = to_ms * scale * port_ns(work.accesses, placed, memory);
  verdict.dependences_ms = to_ms * scale * dependence_ns(work, data_scale, placed, memory);
  verdict.engine_ms = std::max({verdict.operators_ms, verdict.memory_ports_ms, verdict.dependences_ms});
  verdict.launches_ms = calls * target_.launch_us / 1000;
  verdict.serial_ms = verdict.transfer_in_ms + verdict.engine_ms + verdict.transfer_out_ms;

  // Latencies, and tables that are read at random, come before or after everything else.
  const double streamed_in = in - std::min(in, table);
  const double outside_ms = to_ms * calls * (in_.ns(in - streamed_in) + storing_ns + out_.latency_ns);
  const double shared = std::min(streamed_in, out);
  const double link_ms =
      to_ms * calls * (shared / duplex_gbps_ + (streamed_in - shared) / in_.gbps + (out - shared) / out_.gbps);
  const double longest_ms = outside_ms + std::max(link_ms, verdict.engine_ms);
  // Where data is reused, a piece of the work needs more than its share of it.
  const double pieces = std::pow(std::max(kFewestPieces, (streamed_in + out) / (kPieceShare * on_chip_bytes_)), growth);
  verdict.device_ms = std::min(verdict.serial_ms, longest_ms + (verdict.serial_ms - longest_ms) / pieces);

  using Bound = Verdict::Bound;
  const double fixed_ms = verdict.launches_ms + to_ms * calls * (in_.latency_ns + out_.latency_ns);
  verdict.bound = std::max({std::pair{verdict.transfer_in_ms, Bound::link_in},
                            {verdict.transfer_out_ms, Bound::link_out},
                            {verdict.operators_ms, Bound::operators},
                            {verdict.memory_ports_ms, Bound::memory_ports},
                            {verdict.dependences_ms, Bound::dependences},
                            {fixed_ms, Bound::launches}})
                      .second;
  verdict.speedup = scale * work.cpu_ms / (verdict.device_ms + verdict.launches_ms);
  verdict.serial_speedup = scale * work.cpu_ms / (verdict.serial_ms + verdict.launches_ms);
  return verdict;
}

}  // namespace starling::advise
