#include "sim/dma.hpp"

#include <limits>
#include <utility>

namespace starling::sim {
namespace {

constexpr std::uint64_t kPageBytes = 4096;  // no request may cross a multiple of this
constexpr std::uint64_t kDescriptorBytes = 32;
constexpr std::uint64_t kWriteBackBytes = 8;
constexpr double kC2hBufferBytes = 4096;

std::uint64_t until_multiple(std::uint64_t address, std::uint64_t power_of_two) {
  return power_of_two - (address & (power_of_two - 1));
}

}  // namespace

DescriptorFetcher::DescriptorFetcher(Link& link, std::uint64_t expected) : link_(link), expected_(expected) {
  fetch(link_.one_way_ns());  // the doorbell's flight
}

void DescriptorFetcher::fetch(double now) {
  const std::uint64_t most = std::min(link_.config.max_read_request, link_.config.max_payload) / kDescriptorBytes;
  fetched_count_ = std::clamp<std::uint64_t>(expected_, 1, most);
  expected_ -= std::min(expected_, fetched_count_);
  const std::uint64_t request = request_overhead(link_.config);
  const std::uint64_t completion = fetched_count_ * kDescriptorBytes + kCompletionOverhead;
  fetched_at_ = link_.down.carry(link_.up.carry(now, request) + link_.one_way_ns(), completion) + link_.one_way_ns();
  link_.sent.descriptors += request + completion;
}

double DescriptorFetcher::next(double now) {
  if (left_in_block_ == 0) {
    if (fetched_count_ == 0) fetch(now);
    left_in_block_ = std::exchange(fetched_count_, 0);
    block_at_ = fetched_at_;
  } else if (fetched_count_ == 0 && expected_ > 0) {
    fetch(now);
  }
  --left_in_block_;
  return std::max(now, block_at_);
}

DescriptorPlan contiguous_plan(const LinkConfig& link, std::uint64_t address) {
  return [address, run = link.descriptor_bytes](std::uint64_t offset) {
    return Descriptor{address + offset, until_multiple(address + offset, run)};
  };
}

H2cChannel::H2cChannel(Link& link, std::uint64_t bytes, DescriptorPlan plan)
    : link_(link),
      fetcher_(link, (bytes + link.config.descriptor_bytes - 1) / link.config.descriptor_bytes),
      plan_(std::move(plan)),
      limit_(link.config.h2c_limit_gbps),
      bytes_(bytes) {
  for (std::uint32_t tag = 0; tag < link.config.read_tags; ++tag) request(0);
}

void H2cChannel::request(double now) {
  if (requested_ == bytes_) return;
  if (rest_.bytes == 0) {
    rest_ = plan_(requested_);
    rest_.bytes = std::min(rest_.bytes, bytes_ - requested_);
    descriptor_ends_.push_back(requested_ + rest_.bytes);
    descriptor_at_ = fetcher_.next(std::max(now, descriptor_at_));
  }
  const LinkConfig& config = link_.config;
  std::uint64_t size =
      std::min({rest_.bytes, std::uint64_t{config.max_read_request}, until_multiple(rest_.address, kPageBytes)});
  rest_ = {rest_.address + size, rest_.bytes - size};
  requested_ += size;

  link_.sent.read_requests += request_overhead(config);
  const double at_host = link_.up.carry(std::max(now, descriptor_at_), request_overhead(config)) + link_.one_way_ns();
  double sent = 0;
  while (size > 0) {
    const std::uint64_t payload = std::min<std::uint64_t>(size, config.max_payload);
    size -= payload;
    link_.sent.completions += payload + kCompletionOverhead;
    sent = link_.down.carry(limit_.carry(at_host, payload), payload + kCompletionOverhead);
  }
  requests_.push_back({requested_, sent + link_.one_way_ns()});
}

C2hChannel::C2hChannel(Link& link, std::uint64_t address)
    : link_(link),
      fetcher_(link, std::numeric_limits<std::uint64_t>::max()),  // the host posts buffers for a reply of any size
      limit_(link.config.c2h_limit_gbps),
      address_(address),
      buffer_ns_(kC2hBufferBytes / peak_c2h_gbps(link.config)),
      ready_at_(fetcher_.next(0)) {}

std::uint64_t C2hChannel::room_in_tlp() const {
  return std::min<std::uint64_t>(link_.config.max_payload, until_multiple(address_, kPageBytes));
}

void C2hChannel::put(std::uint64_t bytes, double now) {
  buffered_ += bytes;
  while (buffered_ >= room_in_tlp()) {
    write(room_in_tlp(), now);
    if ((address_ & (link_.config.descriptor_bytes - 1)) == 0) {
      write_back(now);
      ready_at_ = std::max(ready_at_, fetcher_.next(now));
    }
  }
}

double C2hChannel::finish(double now) {
  if (buffered_ > 0) write(buffered_, now);
  return std::max(written_at_, write_back(now)) + link_.one_way_ns();
}

void C2hChannel::write(std::uint64_t bytes, double now) {
  const std::uint64_t tlp = bytes + request_overhead(link_.config);
  buffered_ -= bytes;
  address_ += bytes;
  link_.sent.writes += tlp;
  written_at_ = std::max(link_.up.carry(now, tlp), limit_.carry(now, bytes));
  ready_at_ = std::max(ready_at_, written_at_ - buffer_ns_);
}

double C2hChannel::write_back(double now) {
  const std::uint64_t tlp = kWriteBackBytes + request_overhead(link_.config);
  link_.sent.descriptors += tlp;
  return link_.up.carry(now, tlp);
}

}  // namespace starling::sim
