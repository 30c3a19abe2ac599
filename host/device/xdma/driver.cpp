// Written against XDMA/linux-kernel/xdma in github.com/Xilinx/dma_ip_drivers, at 8721136.
#include "host/device/xdma/driver.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "host/formats/descriptor.hpp"
#include "starling/error.hpp"

namespace starling::xdma {
namespace {

formats::Descriptor open_node(const std::string& path, int flags) {
  const auto refuse = [&](const std::string& cause) {
    return DeviceError(DeviceError::Kind::absent, fmt::format("{}: {}", path, cause));
  };
  // O_TRUNC would empty an ordinary file.
  if (std::error_code error; !std::filesystem::is_character_file(path, error)) {
    throw refuse("no such character device; is the xdma driver loaded, and the card on the bus?");
  }
  formats::Descriptor node(::open(path.c_str(), flags | O_CLOEXEC));
  if (!node)
    throw refuse(errno == EBUSY ? "another program has the card open" : std::generic_category().message(errno));
  return node;
}

std::int64_t or_errno(ssize_t result) { return result < 0 ? -errno : result; }

class KernelDriver final : public Driver {
 public:
  // The C2H node admits one user, which keeps the whole card to one. There O_TRUNC ends a read with its packet.
  explicit KernelDriver(const std::string& prefix)
      : registers_(open_node(prefix + "_user", O_RDWR)),
        c2h_(open_node(prefix + "_c2h_0", O_RDONLY | O_TRUNC)),
        h2c_(open_node(prefix + "_h2c_0", O_WRONLY)) {}

  std::int64_t read_register(std::uint32_t address, std::uint32_t& value) override {
    return or_errno(::pread(registers_.get(), &value, sizeof value, address));
  }
  std::int64_t write_register(std::uint32_t address, std::uint32_t value) override {
    return or_errno(::pwrite(registers_.get(), &value, sizeof value, address));
  }
  std::int64_t write(std::span<const std::byte> bytes) override {
    return or_errno(::write(h2c_.get(), bytes.data(), bytes.size()));
  }
  std::int64_t read(std::span<std::byte> buffer) override {
    return or_errno(::read(c2h_.get(), buffer.data(), buffer.size()));
  }

 private:
  formats::Descriptor registers_;
  formats::Descriptor c2h_;
  formats::Descriptor h2c_;
};

}  // namespace

std::unique_ptr<Driver> open_driver(const std::string& prefix) { return std::make_unique<KernelDriver>(prefix); }

}  // namespace starling::xdma
