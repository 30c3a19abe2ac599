#include <fmt/format.h>

#include <algorithm>

#include "host/device/memory/heap.hpp"
#include "starling/jobs.hpp"
#include "starling/memory.hpp"

namespace starling {
namespace {

constexpr std::size_t kJobBytes = 16 << 20;

}  // namespace

Buffer::Buffer(Device& device, std::uint64_t bytes, std::uint32_t bank) {
  const std::shared_ptr<Heap> heap = device.heap();
  const Region taken{heap->take(bytes, bank), bytes};
  region_.reset(new Region(taken), [heap](const Region* region) {
    heap->release(region->address);
    delete region;
  });
}

Region Buffer::part(std::uint64_t offset, std::uint64_t bytes) const {
  if (offset > size() || bytes > size() - offset) {
    throw InputError(fmt::format("{} bytes from offset {} are past the end of a buffer of {}", bytes, offset, size()));
  }
  return {address() + offset, bytes};
}

void upload(JobRing& ring, const Buffer& buffer, std::span<const std::byte> bytes, std::uint64_t offset) {
  const Region all = buffer.part(offset, bytes.size());
  for (std::size_t done = 0; done < bytes.size(); done += kJobBytes) {
    const auto piece = bytes.subspan(done, std::min(kJobBytes, bytes.size() - done));
    ring.submit("upload", {.payload = piece, .route = {.upload = Region{all.address + done, piece.size()}}});
  }
}

void download(JobRing& ring, const Buffer& buffer, std::span<std::byte> bytes, std::uint64_t offset) {
  const Region all = buffer.part(offset, bytes.size());
  for (std::size_t done = 0; done < bytes.size(); done += kJobBytes) {
    const auto piece = bytes.subspan(done, std::min(kJobBytes, bytes.size() - done));
    ring.submit("download", {.route = {.download = Region{all.address + done, piece.size()}}}, [piece](Reply& reply) {
      if (reply.payload.size() != piece.size()) {
        throw DeviceError(DeviceError::Kind::protocol, "the download is not as long as was asked");
      }
      std::ranges::copy(reply.payload, piece.begin());
    });
  }
}

Timing upload(Device& device, const Buffer& buffer, std::span<const std::byte> bytes, std::uint64_t offset) {
  return run_jobs(device, [&](JobRing& ring) { upload(ring, buffer, bytes, offset); });
}

Timing download(Device& device, const Buffer& buffer, std::span<std::byte> bytes, std::uint64_t offset) {
  return run_jobs(device, [&](JobRing& ring) { download(ring, buffer, bytes, offset); });
}

}  // namespace starling
