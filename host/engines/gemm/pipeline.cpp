#include "host/engines/gemm/pipeline.hpp"

#include <utility>

namespace starling::gemm {
namespace {

constexpr double kBiasClocks = 21;
constexpr double kWordClocks = 2;
constexpr double kHandOverClocks = 30;
constexpr double kQueuedWeightBeats = 1024;
// Each byte also costs the host something to pack, and each row of a block to unpack; these lean towards fewer.
constexpr double kTrafficPenalty = 0.09;
constexpr double kRowPenalty = 0.2;

}  // namespace

Pipeline::Pipeline(const Machine& machine, const Work& work)
    : machine_(&machine),
      steps_(machine.steps_in(work.groups)),
      beat_(machine.columns / machine.bytes_in),
      panel_row_(beat_ * work.groups / steps_),
      tile_step_(panel_row_ * machine.columns),
      row_out_(std::max(1.0, machine.columns * work.result_bytes / machine.bytes_out)),
      bias_clocks_(work.biased ? kBiasClocks : 0),
      latency_(2 * machine.rows + kHandOverClocks) {}

Pipeline::Needs Pipeline::needs_of(const Block& block) const {
  const double first_panel = panel_row_ * (block.rows - std::min(block.rows, block.stocked));
  const double tile = std::max(block.rows, machine_->rows);
  const double load = panel_row_ * (steps_ * block.rows - block.stocked + block.ahead.count) +
                      steps_ * (kWordClocks + tile_step_ * block.tiles);
  return {.load = load,
          .first_load = first_panel + tile_step_,
          .head_start = std::min(load, first_panel + std::max(tile_step_, beat_ * kQueuedWeightBeats)),
          .compute = tile * (steps_ * block.tiles),
          .last_tile = std::max(tile, tile * block.tiles - tile_step_ * (block.tiles - 1)),
          .read = block.tiles * (block.rows + bias_clocks_),
          .drain = block.tiles * std::max(block.rows * row_out_, block.rows + bias_clocks_),
          .penalty = kTrafficPenalty * load + kRowPenalty * block.rows};
}

void Pipeline::follow(const Needs& needs) {
  const double start = std::max({computed_, earlier_read_, loaded_ + needs.first_load});
  loaded_ = std::max(loaded_, start - needs.head_start) + needs.load;
  computed_ = std::max(start + needs.compute, loaded_ + needs.last_tile);
  earlier_drained_ = std::exchange(drained_, std::max(drained_, computed_ + latency_) + needs.drain);
  earlier_read_ = std::exchange(read_, std::max(std::max(read_, computed_ + latency_) + needs.read,
                                                drained_ - row_out_ * machine_->result_depth));
}

void Pipeline::skip(const Needs& needs, double count) {
  const double busy = std::max(needs.load, needs.compute);
  const double in_bank = std::max(needs.read, needs.drain - row_out_ * machine_->result_depth);
  const double period = std::max(busy, (busy + latency_ + in_bank) / 2);
  loaded_ += count * period;
  computed_ += count * period;
  drained_ = std::max(drained_ + count * needs.drain, computed_ + latency_ + needs.drain);
  read_ = std::max(computed_ + latency_ + needs.read, drained_ - row_out_ * machine_->result_depth);
  earlier_drained_ = drained_ - std::max(period, needs.drain);
  earlier_read_ = read_ - std::max(period, needs.drain);
}

void Pipeline::add(const Block& block, std::size_t count) {
  if (count == 0 || block.rows == 0 || block.tiles == 0) return;
  const Needs needs = needs_of(block);
  for (std::size_t i = 0; i < std::min<std::size_t>(count, 4); ++i) {
    if (i == 2 && count > 4) skip(needs, count - 4);
    follow(needs);
  }
  penalty_ += count * needs.penalty;
}

void Pipeline::end_job() {
  const double resumed = std::max(loaded_, earlier_drained_) + machine_->job_gap;
  const double delay = std::max(0.0, resumed - std::max(earlier_drained_, computed_ + latency_));
  loaded_ = resumed;
  drained_ += delay;
  read_ = std::max(read_ + delay, resumed);
}

void Pipeline::extend(const Pipeline& before, double rounds) {
  const double more = rounds * std::max(computed_ - before.computed_, drained_ - before.drained_);
  for (double* clock : {&loaded_, &computed_, &read_, &drained_, &earlier_read_, &earlier_drained_}) *clock += more;
  penalty_ += rounds * (penalty_ - before.penalty_);
}

double Pipeline::least_cost(const Block& block) const {
  const Needs needs = needs_of(block);
  return std::max({needs.load, needs.compute, needs.drain}) + needs.penalty;
}

std::size_t Pipeline::spare_rows(const Block& block) const {
  const Needs needs = needs_of(block);
  return static_cast<std::size_t>(std::max(0.0, std::max(needs.compute, needs.drain) - needs.load) / panel_row_);
}

}  // namespace starling::gemm
