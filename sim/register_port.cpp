#include "sim/register_port.hpp"

#include <fmt/format.h>

#include <utility>

#include "sim/fault.hpp"

namespace starling::sim {
namespace {

constexpr std::uint32_t kPatienceCycles = 10'000;
// On a real link the next access, or a DMA, is hundreds of clocks away. A soft reset needs a few of them.
constexpr std::uint32_t kCyclesAfterWrite = 16;

}  // namespace

void RegisterPort::begin(std::uint32_t address) {
  if (address % 4 != 0 || address >= kWindowBytes) {
    throw Fault(Fault::Kind::misuse,
                fmt::format("register address {:#x} is not a multiple of 4 below {:#x}", address, kWindowBytes));
  }
  card_.pins.in = {.address = address};
  open_ = true;
}

void RegisterPort::clock(std::uint32_t elapsed) {
  if (elapsed > kPatienceCycles) {
    throw Fault(Fault::Kind::stalled, fmt::format("register {:#x} did not answer", card_.pins.in.address));
  }
  if (const char* rule = checker_.check(card_.pins)) card_.fail(rule);
  card_.clock();
}

void RegisterPort::abandon() {
  if (!std::exchange(open_, false)) return;
  CardPins::Inputs& in = card_.pins.in;
  in.aw_valid = in.w_valid = in.ar_valid = false;
  in.b_ready = in.r_ready = true;
  for (std::uint32_t elapsed = 0; elapsed < kPatienceCycles; ++elapsed) card_.clock();
  checker_ = {};
}

std::uint32_t RegisterPort::read(std::uint32_t address) {
  begin(address);
  auto& in = card_.pins.in;
  const auto& out = card_.pins.out;
  const std::uint32_t ready_from = next_gap() * 2;
  in.ar_valid = true;
  for (std::uint32_t elapsed = 0;; ++elapsed) {
    in.r_ready = elapsed >= ready_from;
    const CardPins::Outputs before = out;
    clock(elapsed);
    if (before.ar_ready) in.ar_valid = false;
    if (before.r_valid && in.r_ready) {
      open_ = false;
      return before.read_data;
    }
  }
}

void RegisterPort::write(std::uint32_t address, std::uint32_t value) {
  begin(address);
  auto& in = card_.pins.in;
  const auto& out = card_.pins.out;
  const std::uint32_t address_from = next_gap();
  const std::uint32_t data_from = next_gap();
  const std::uint32_t ready_from = next_gap() * 2;
  in.write_data = value;
  for (std::uint32_t elapsed = 0;; ++elapsed) {
    in.aw_valid |= elapsed == address_from;
    in.w_valid |= elapsed == data_from;
    in.b_ready = elapsed >= ready_from;
    const CardPins::Outputs before = out;
    clock(elapsed);
    if (before.aw_ready) in.aw_valid = false;
    if (before.w_ready) in.w_valid = false;
    if (before.b_valid && in.b_ready) break;
  }
  open_ = false;
  for (std::uint32_t elapsed = 0; elapsed < kCyclesAfterWrite; ++elapsed) clock(elapsed);
}

}  // namespace starling::sim
