#include "host/device/xdma/transport.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <future>
#include <system_error>
#include <utility>

#include "host/device/framing.hpp"

namespace starling::xdma {
namespace {

namespace shell = map::shell;
using Kind = DeviceError::Kind;
using Clock = std::chrono::steady_clock;

constexpr std::uint32_t kWindowBytes = 0x2000;

/// The driver gives each page a descriptor, and H2C does not pack across them. From whole pages, only a job's last beat
/// is short, which lets job_delimiter count beats.
struct alignas(4096) Pages {
  std::array<std::byte, 2 << 20> bytes;
};

std::size_t checked(std::int64_t result, const char* action) {
  constexpr int kRestartSys = 512;  // what older drivers give for a timeout
  if (result >= 0) return result;
  if (result == -ETIMEDOUT || result == -kRestartSys) {
    throw DeviceError(Kind::stalled, fmt::format("{} timed out in the xdma driver", action));
  }
  const std::string cause = std::generic_category().message(static_cast<int>(-result));
  throw DeviceError(Kind::lost, fmt::format("{} failed: {}", action, cause));
}

/// A read that fills its buffer cannot say whether the packet ended with it.
bool ends_in_trailer(std::span<const std::byte> bytes, std::uint32_t tag) {
  Frame trailer{};
  std::memcpy(trailer.data(), bytes.last(sizeof trailer).data(), sizeof trailer);
  const std::size_t padded = bytes.size() - sizeof trailer;
  return trailer[shell::kTrailerWordMagic] == shell::kTrailerMagic && trailer[shell::kTrailerWordTag] == tag &&
         padded - trailer[shell::kTrailerWordLength] < shell::kFrameBytes;
}

class XdmaTransport final : public Transport {
 public:
  XdmaTransport(std::unique_ptr<Driver> driver, double clock_mhz) : driver_(std::move(driver)), clock_mhz_(clock_mhz) {}

  std::uint32_t read32(std::uint32_t address) override {
    std::uint32_t value = 0;
    checked(driver_->read_register(in_window(address), value), "reading a register");
    return value;
  }
  void write32(std::uint32_t address, std::uint32_t value) override {
    checked(driver_->write_register(in_window(address), value), "writing a register");
  }

  void start(std::uint64_t bytes) override {
    if (unsent_ > 0 || reply_.valid()) throw InputError("the last packet has not been sent, or its reply received");
    if (bytes < shell::kFrameBytes || bytes > sim::kMaxPacketBytes) {
      throw InputError(
          fmt::format("a packet holds {} to {} bytes, not {}", shell::kFrameBytes, sim::kMaxPacketBytes, bytes));
    }
    unsent_ = bytes;
    began_ = Clock::now();
  }

  void send(std::span<const std::byte> piece) override {
    if (piece.size() > unsent_) throw InputError("more data than the packet announced");
    while (!piece.empty()) {
      const std::size_t count = std::min(piece.size(), outgoing_->bytes.size() - gathered_);
      std::copy_n(piece.begin(), count, outgoing_->bytes.begin() + gathered_);
      piece = piece.subspan(count);
      gathered_ += count;
      unsent_ -= count;
      if (unsent_ == 0 || gathered_ == outgoing_->bytes.size()) flush();
    }
  }

  sim::Packet receive() override {
    if (unsent_ > 0 || !reply_.valid()) throw InputError("no reply is due: no whole packet has been sent");
    sim::Packet packet = reply_.get();
    packet.timing.last_in_ns = std::min(last_in_ns_, packet.timing.end_ns);
    return packet;
  }

  /// The driver has no call that stops a transfer. It stops the channel itself when one times out.
  void reset() override {
    reply_ = {};
    unsent_ = gathered_ = 0;
  }

 private:
  static std::uint32_t in_window(std::uint32_t address) {
    if (address % 4 == 0 && address < kWindowBytes) return address;
    throw InputError(fmt::format("register address {:#x} is not a multiple of 4 below {:#x}", address, kWindowBytes));
  }

  [[nodiscard]] double now_ns() const {
    return std::chrono::duration<double, std::nano>(Clock::now() - began_).count();
  }

  void flush() {
    // The card answers while it is still being sent to, and stops if nobody listens.
    if (!reply_.valid()) {
      Frame header{};
      std::memcpy(header.data(), outgoing_->bytes.data(), sizeof header);
      reply_ = std::async(std::launch::async, &XdmaTransport::collect, this, header[shell::kHeaderWordTag]);
    }
    const auto bytes = std::span(outgoing_->bytes).first(std::exchange(gathered_, 0));
    if (checked(driver_->write(bytes), "sending to the card") != bytes.size()) {
      throw DeviceError(Kind::stalled, "the card took only part of a transfer");
    }
    last_in_ns_ = now_ns();
  }

  sim::Packet collect(std::uint32_t tag) {
    sim::Packet packet;
    for (bool ended = false; !ended;) {
      const std::size_t count = checked(driver_->read(incoming_->bytes), "receiving from the card");
      if (packet.bytes.empty()) packet.timing.first_out_ns = now_ns();
      packet.bytes.insert(packet.bytes.end(), incoming_->bytes.begin(), incoming_->bytes.begin() + count);
      if (packet.bytes.size() > sim::kMaxPacketBytes)
        throw DeviceError(Kind::violation, "the reply is longer than 256 MiB");
      ended = count < incoming_->bytes.size() || ends_in_trailer(packet.bytes, tag);
    }
    packet.timing.end_ns = now_ns();
    packet.timing.cycles = static_cast<std::uint64_t>(packet.timing.end_ns * clock_mhz_ / 1000);
    return packet;
  }

  std::unique_ptr<Driver> driver_;
  double clock_mhz_;
  std::unique_ptr<Pages> outgoing_ = std::make_unique<Pages>();
  std::unique_ptr<Pages> incoming_ = std::make_unique<Pages>();
  std::uint64_t unsent_ = 0;
  std::size_t gathered_ = 0;
  Clock::time_point began_;
  double last_in_ns_ = 0;
  std::future<sim::Packet> reply_;  // last, so that its thread ends before what it uses
};

}  // namespace

std::unique_ptr<Transport> open_transport(std::unique_ptr<Driver> driver, const Board& board) {
  auto transport = std::make_unique<XdmaTransport>(std::move(driver), board.clock_mhz);
  // Nothing is written to a stranger's design. Device says what it found instead.
  if (transport->read32(shell::kRegIdentity) != shell::kIdentity) return transport;
  if (const std::uint32_t bits = 8 * transport->read32(shell::kRegStreamBytes); bits != board.stream_bits) {
    throw InputError(fmt::format("the card's stream has {} bits, and {}'s has {}: choose its board", bits, board.name,
                                 board.stream_bits));
  }
  transport->write32(shell::kRegReset, 1);
  return transport;
}

}  // namespace starling::xdma
