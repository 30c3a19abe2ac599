#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace starling::xdma {

/// The system calls on the stock driver's three character devices. Each gives its bytes, or minus an errno.
/// One thread may be in read() while another is in any other.
class Driver {
 public:
  virtual ~Driver() = default;
  virtual std::int64_t read_register(std::uint32_t address, std::uint32_t& value) = 0;
  virtual std::int64_t write_register(std::uint32_t address, std::uint32_t value) = 0;
  /// Waits until the card has taken it all, or for the driver's `h2c_timeout`.
  virtual std::int64_t write(std::span<const std::byte> bytes) = 0;
  /// Waits until the buffer is full or a packet ends, or for the driver's `c2h_timeout`.
  virtual std::int64_t read(std::span<std::byte> buffer) = 0;
};

/// `prefix` is as "/dev/xdma0". Throws DeviceError (`absent`).
[[nodiscard]] std::unique_ptr<Driver> open_driver(const std::string& prefix);

}  // namespace starling::xdma
