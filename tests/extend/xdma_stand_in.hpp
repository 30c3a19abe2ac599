// The xdma driver's character devices, with a simulated card behind them.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <mutex>

#include "host/device/framing.hpp"
#include "host/device/sim_transport.hpp"
#include "host/device/xdma/driver.hpp"

namespace starling::test {

/// It keeps the driver's rules, and the board top's: transfers start on a page, a job ends where its header says, a
/// read ends with its packet, and a write cannot finish unless a read is waiting for the reply.
class XdmaStandIn final : public xdma::Driver {
 public:
  enum class Damage { none, flip_a_bit, unplug };

  explicit XdmaStandIn(std::string_view card, const sim::Conditions& conditions = {}, Damage damage = Damage::none)
      : card_(open_simulation(card, load_board(), conditions, {})), damage_(damage) {}

  std::int64_t read_register(std::uint32_t address, std::uint32_t& value) override {
    value = damage_ == Damage::unplug ? UINT32_MAX : card_->read32(address);
    return 4;
  }
  std::int64_t write_register(std::uint32_t address, std::uint32_t value) override {
    card_->write32(address, value);
    return 4;
  }

  std::int64_t write(std::span<const std::byte> bytes) override {
    std::unique_lock lock(mutex_);
    if (!on_a_page(bytes.data()) || (unsent_ > bytes.size() && bytes.size() % 4096 != 0)) return -EINVAL;
    if (!changed_.wait_for(lock, kTimeout, [&] { return reading_; })) return -ETIMEDOUT;
    try {
      if (unsent_ == 0) {
        Frame header{};
        std::memcpy(header.data(), bytes.data(), sizeof header);
        card_->start(unsent_ = sizeof header + header[map::shell::kHeaderWordLength]);
      }
      card_->send(bytes);
      if ((unsent_ -= bytes.size()) == 0) reply_ = card_->receive().bytes;
    } catch (const DeviceError&) {
      card_->reset();
      unsent_ = 0;
      timed_out_ = true;
    }
    if (damage_ == Damage::flip_a_bit && reply_.size() > 1000) reply_[900] ^= std::byte{4};
    changed_.notify_all();
    return timed_out_ ? -ETIMEDOUT : std::ssize(bytes);
  }

  std::int64_t read(std::span<std::byte> buffer) override {
    std::unique_lock lock(mutex_);
    if (!on_a_page(buffer.data()) || buffer.size() % 64 != 0) return -EINVAL;
    reading_ = true;
    changed_.notify_all();
    changed_.wait_for(lock, kTimeout, [&] { return timed_out_ || !reply_.empty(); });
    reading_ = timed_out_ = false;
    if (reply_.empty()) return -ETIMEDOUT;
    const auto count = static_cast<std::ptrdiff_t>(std::min(buffer.size(), reply_.size()));
    std::copy_n(reply_.begin(), count, buffer.begin());
    reply_.erase(reply_.begin(), reply_.begin() + count);
    return count;
  }

 private:
  static constexpr std::chrono::seconds kTimeout{30};
  static bool on_a_page(const void* address) { return reinterpret_cast<std::uintptr_t>(address) % 4096 == 0; }

  std::unique_ptr<Transport> card_;
  Damage damage_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::byte> reply_;
  std::uint64_t unsent_ = 0;
  bool reading_ = false;
  bool timed_out_ = false;
};

}  // namespace starling::test
