#include "sim/dram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace starling::sim {
namespace {

constexpr std::uint64_t kBurstLength = 8;
// The controller's own delays, in its clocks, each of which lasts a burst. They are assumed, not from a data sheet.
constexpr double kClocksForRequest = 1;
constexpr double kClocksToOpenRow = 2;

}  // namespace

std::string find_fault(const MemoryConfig& memory) {
  if (memory.banks == 0) return {};
  std::string fault;
  const auto within = [&](const char* name, double value, double least, double most) {
    if (fault.empty() && !(value >= least && value <= most)) {
      fault = fmt::format("the memory's {} is {}; it must be from {} to {}", name, value, least, most);
    }
  };
  const auto power_of_two = [&](const char* name, std::uint32_t value, double least, double most) {
    within(name, value, least, most);
    if (fault.empty() && !std::has_single_bit(value)) {
      fault = fmt::format("the memory's {} is {}; it must be a power of two", name, value);
    }
  };
  within("banks", memory.banks, 0, 8);
  power_of_two("mebibytes", memory.mebibytes, 1, 32768);
  power_of_two("data_bits", memory.data_bits, 8, 128);
  within("mega_transfers", memory.mega_transfers, 100, 10'000);
  power_of_two("chip_banks", memory.chip_banks, 1, 64);
  power_of_two("columns", memory.columns, 256, 4096);
  for (const auto& [name, ns] : {std::pair{"cl_ns", memory.cl_ns},
                                 {"rcd_ns", memory.rcd_ns},
                                 {"rp_ns", memory.rp_ns},
                                 {"ras_ns", memory.ras_ns},
                                 {"wr_ns", memory.wr_ns},
                                 {"wtr_ns", memory.wtr_ns},
                                 {"rfc_ns", memory.rfc_ns},
                                 {"latency_ns", memory.latency_ns}}) {
    within(name, ns, 0, 1000);
  }
  within("refi_ns", memory.refi_ns, 100 + 2 * (memory.rfc_ns + memory.rp_ns), 1e6);
  return fault;
}

Dram::Dram(const MemoryConfig& config)
    : config_(config),
      burst_bytes_(kBurstLength * config.data_bits / 8),
      row_bytes_(std::uint64_t{config.columns} * config.data_bits / 8),
      burst_ns_(static_cast<double>(burst_bytes_) / config.peak_gbps()),
      banks_(config.chip_banks),
      refresh_at_(config.refi_ns) {}

Dram::Slot Dram::access(std::uint64_t address, std::uint64_t bytes, bool write, double now) {
  Slot whole{};
  for (std::uint64_t at = address, end = address + bytes; at < end;) {
    const std::uint64_t page = at / row_bytes_;
    const std::uint64_t stop = std::min(end, (page + 1) * row_bytes_);
    const Slot part = access_row(page, (stop - 1) / burst_bytes_ - at / burst_bytes_ + 1, write, now);
    whole = {at == address ? part.begin : whole.begin, part.end};
    at = stop;
  }
  command_at_ += kClocksForRequest * burst_ns_;
  return whole;
}

Dram::Slot Dram::access_row(std::uint64_t page, std::uint64_t bursts, bool write, double now) {
  refresh_until(std::max(now, command_at_));
  double at = std::max(now, command_at_);
  if (Bank& bank = banks_[page % banks_.size()]; bank.row != page) {
    // The controller turns to a request only when it has issued the last command of the one before.
    double opened = std::max(now, command_at_ + (kClocksToOpenRow - 1) * burst_ns_);
    if (bank.row != kClosed) opened = std::max(opened, bank.may_close_at) + config_.rp_ns;
    bank = {page, opened + config_.ras_ns};
    at = std::max(at, opened + config_.rcd_ns);
  }
  if (write != wrote_last_) {
    at = std::max(at, command_at_ + (write ? burst_ns_ / 2 : config_.cl_ns + config_.wtr_ns));
    wrote_last_ = write;
  }
  command_at_ = at + static_cast<double>(bursts) * burst_ns_;
  double& may_close_at = banks_[page % banks_.size()].may_close_at;
  may_close_at = std::max(may_close_at, command_at_ + (write ? config_.cl_ns + config_.wr_ns : 0));
  return {at + config_.cl_ns, command_at_ + config_.cl_ns};
}

void Dram::refresh_until(double now) {
  if (now < refresh_at_) return;
  // Those that fell due in an idle stretch are over, but for the last.
  const double idle_from = std::max(command_at_, refresh_at_);
  refresh_at_ += std::floor((now - idle_from) / config_.refi_ns) * config_.refi_ns;
  for (; refresh_at_ <= now; refresh_at_ += config_.refi_ns) {
    double closed = std::max(command_at_, refresh_at_);
    for (const Bank& bank : banks_) closed = std::max(closed, bank.may_close_at);
    command_at_ = closed + config_.rp_ns + config_.rfc_ns;
  }
  std::ranges::fill(banks_, Bank{});
}

}  // namespace starling::sim
