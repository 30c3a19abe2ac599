#include "sim/exchange.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

#include "sim/fault.hpp"

namespace starling::sim {
namespace {

constexpr std::int64_t kNever = INT64_MAX;
constexpr std::int64_t kMaxExtensions = 500;

DescriptorPlan plan_descriptors(const LinkConfig& link, Noise noise) {
  if (!noise.enabled()) return contiguous_plan(link, 0);
  return [noise](std::uint64_t offset) {
    const std::uint64_t dice = noise.draw(Noise::Purpose::descriptor, offset);
    const std::uint64_t longest = std::uint64_t{4} << dice % 13;
    return Descriptor{noise.draw(Noise::Purpose::address, offset) >> 32, 1 + (dice >> 8) % longest};
  };
}

}  // namespace

Exchange::Exchange(LoadedCard& card, const LinkConfig& link, double clock_mhz, const Conditions& conditions,
                   std::uint64_t bytes, std::uint64_t hang_at)
    : card_(card),
      noise_(conditions.stall_seed),
      link_(link),
      c2h_(link_, 0),
      h2c_(link_, bytes, plan_descriptors(link, noise_)),
      checker_(card.stream_bytes()),
      period_ns_(1000 / clock_mhz),
      clocks_per_ns_(clock_mhz / 1000),
      beat_bytes_(card.stream_bytes()),
      bytes_(bytes),
      patience_(conditions.patience_cycles),
      hang_at_(static_cast<std::int64_t>(std::min<std::uint64_t>(hang_at, kNever))),
      ready_from_(cycle_at(c2h_.ready_at())) {
  card_.pins.in = {};
  note_progress();
}

bool Exchange::run(std::span<const std::byte> input) {
  if (input.size() > bytes_ - taken_ - assembled_) {
    throw Fault(Fault::Kind::misuse, fmt::format("more data than the {} bytes that the packet announced", bytes_));
  }
  auto& in = card_.pins.in;
  const auto& out = card_.pins.out;
  while (!replied_) {
    if (beat_end_ == taken_ && taken_ < bytes_ && !prepare_beat(input)) return false;
    if (cycle_ >= deadline_) wait_for_memory();
    in.h2c_valid = cycle_ >= offer_from_;
    in.c2h_ready = cycle_ >= ready_from_;
    if (const char* rule = checker_.check(card_.pins)) card_.fail(rule);
    if (out.c2h_valid && in.c2h_ready) collect_beat();
    const bool accepted = in.h2c_valid && out.h2c_ready;
    card_.clock();
    if (accepted) accept_beat(input);
    ++cycle_;
  }
  if (taken_ < bytes_) card_.fail("the reply ended before the card had taken the whole job");
  return true;
}

inline bool Exchange::prepare_beat(std::span<const std::byte>& input) {
  auto& in = card_.pins.in;
  const std::uint64_t size = std::min(beat_bytes_, h2c_.descriptor_end(taken_) - taken_);
  if (size == beat_bytes_ && assembled_ == 0 && input.size() >= size) [[likely]] {
    in.h2c_data = input.data();
    input = input.subspan(size);
  } else if (!assemble_beat(input, size)) {
    return false;
  }
  beat_end_ = taken_ + size;
  in.h2c_keep = keep_mask(size);
  in.h2c_last = beat_end_ == bytes_;
  const H2cChannel::Request& request = h2c_.request_up_to(beat_end_);
  offer_from_ = cycle_at(request.arrival);
  if (noise_.enabled()) {
    offer_from_ = std::max(offer_from_, cycle_) + noise_.gap(Noise::Purpose::h2c_gap, taken_);
  } else if (taken_ > 0) {
    burst_end_ = std::min({request.end, beat_end_ + input.size(), bytes_ - 1});
  }
  return true;
}

/// For a beat that is short, or that straddles two calls.
bool Exchange::assemble_beat(std::span<const std::byte>& input, std::uint64_t size) {
  const std::uint64_t count = std::min<std::uint64_t>(size - assembled_, input.size());
  std::copy_n(input.begin(), count, beat_.begin() + assembled_);
  input = input.subspan(count);
  assembled_ += count;
  if (assembled_ < size) return false;
  for (std::uint64_t i = size; i < beat_bytes_; ++i) {
    beat_[i] = static_cast<std::byte>(noise_.enabled() ? noise_.draw(Noise::Purpose::rubbish, taken_ + i) : 0);
  }
  assembled_ = 0;
  card_.pins.in.h2c_data = beat_.data();
  return true;
}

inline void Exchange::accept_beat(std::span<const std::byte>& input) {
  note_progress();
  const bool first = std::exchange(taken_, beat_end_) == 0;
  if (beat_end_ + beat_bytes_ <= burst_end_) [[likely]] {
    card_.pins.in.h2c_data = input.data();
    input = input.subspan(beat_bytes_);
    beat_end_ += beat_bytes_;
    return;
  }
  if (first) reply_.timing.first_in_ns = now_ns();
  reply_.timing.last_in_ns = now_ns();
  offer_from_ = kNever;
  h2c_.taken(taken_, now_ns());
}

void Exchange::collect_beat() {
  const auto& out = card_.pins.out;
  const auto size = static_cast<std::uint64_t>(std::countr_one(out.c2h_keep));
  const auto* data = static_cast<const std::byte*>(out.c2h_data);
  if (reply_.bytes.empty()) reply_.timing.first_out_ns = now_ns();
  if (reply_.bytes.size() + size > kMaxPacketBytes) card_.fail("the reply is longer than 256 MiB");
  reply_.bytes.insert(reply_.bytes.end(), data, data + size);
  c2h_.put(size, now_ns());
  ready_from_ =
      std::max(cycle_at(c2h_.ready_at()), cycle_ + 1) + noise_.gap(Noise::Purpose::c2h_gap, reply_.bytes.size());
  note_progress();
  if (out.c2h_last) {
    replied_ = true;
    reply_.timing.cycles = cycle_at(c2h_.finish(now_ns()));
    reply_.timing.end_ns = static_cast<double>(reply_.timing.cycles) * period_ns_;
  }
}

inline void Exchange::note_progress() { deadline_ = std::min(cycle_ + patience_, hang_at_); }

/// Traffic to card memory is progress too, but an engine that does nothing else must not hold its job for ever.
void Exchange::wait_for_memory() {
  const bool active = card_.memory_idle_for() < static_cast<std::uint64_t>(patience_);
  if (cycle_ >= hang_at_ || !active || ++extensions_ > kMaxExtensions) give_up();
  note_progress();
}

void Exchange::give_up() const {
  const std::string cause = cycle_ >= hang_at_ ? "the DMA was made to hang"
                            : extensions_ > kMaxExtensions
                                ? fmt::format("only card memory was busy for {} clocks", extensions_ * patience_)
                                : fmt::format("no data moved for {} clocks", patience_);
  throw Fault(Fault::Kind::stalled, fmt::format("cycle {}: {}; the card had taken {} of {} bytes and sent {}",
                                                card_.cycle(), cause, taken_, bytes_, reply_.bytes.size()));
}

}  // namespace starling::sim
