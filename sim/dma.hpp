// When XDMA's two stream channels move each byte over the link. Times are nanoseconds from the doorbell.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>

#include "starling/sim/link.hpp"

namespace starling::sim {

/// Something that carries one thing at a time, first come first served.
class Wire {
 public:
  /// A rate of 0 is no limit.
  explicit Wire(double gbps) : ns_per_byte_(gbps > 0 ? 1 / gbps : 0) {}
  /// When the last of the bytes has left.
  double carry(double ready, std::uint64_t bytes) {
    return free_at_ = std::max(ready, free_at_) + static_cast<double>(bytes) * ns_per_byte_;
  }

 private:
  double ns_per_byte_;
  double free_at_ = 0;
};

/// Both directions of the link, which the two channels share.
struct Link {
  explicit Link(const LinkConfig& settings) : config(settings), up(tlp_gbps(settings)), down(tlp_gbps(settings)) {}
  [[nodiscard]] double one_way_ns() const { return config.round_trip_ns / 2.0; }

  LinkConfig config;
  Wire up;  ///< Card to host.
  Wire down;
  WireBytes sent;
};

/// Fetches a channel's descriptors in blocks of adjacent ones, a block ahead of their use.
class DescriptorFetcher {
 public:
  DescriptorFetcher(Link& link, std::uint64_t expected);
  /// When the next descriptor can be used.
  double next(double now);

 private:
  void fetch(double now);

  Link& link_;
  std::uint64_t expected_;
  std::uint64_t left_in_block_ = 0;
  std::uint64_t fetched_count_ = 0;
  double block_at_ = 0;
  double fetched_at_ = 0;
};

/// A contiguous run of host memory.
struct Descriptor {
  std::uint64_t address;
  std::uint64_t bytes;
};

/// The descriptor that starts at an offset of the packet. It may run past the packet's end.
using DescriptorPlan = std::function<Descriptor(std::uint64_t offset)>;

/// Cuts a buffer at every multiple of `link.descriptor_bytes`.
DescriptorPlan contiguous_plan(const LinkConfig& link, std::uint64_t address);

/// Host to card. A read request's data goes to the card once it is complete, and holds its tag until the card has taken
/// it all, which bounds the buffer.
/// Offsets count the packet's bytes, and must not go back from one call to the next.
class H2cChannel {
 public:
  struct Request {
    std::uint64_t end;
    double arrival;  ///< Of its last completion.
  };

  H2cChannel(Link& link, std::uint64_t bytes, DescriptorPlan plan);

  /// The end of the descriptor that holds the byte at `offset`. XDMA never packs a beat across it.
  std::uint64_t descriptor_end(std::uint64_t offset) {
    while (descriptor_ends_.front() <= offset) descriptor_ends_.pop_front();
    return descriptor_ends_.front();
  }
  /// The request that holds the byte before `end`, which is at most a beat past what has been taken.
  [[nodiscard]] const Request& request_up_to(std::uint64_t end) const {
    return requests_.front().end >= end ? requests_.front() : requests_[1];
  }
  /// The card has taken all bytes before `end`.
  void taken(std::uint64_t end, double now) {
    while (!requests_.empty() && requests_.front().end <= end) {
      requests_.pop_front();
      request(now);
    }
  }

 private:
  void request(double now);

  Link& link_;
  DescriptorFetcher fetcher_;
  DescriptorPlan plan_;
  Wire limit_;
  std::uint64_t bytes_;
  std::uint64_t requested_ = 0;
  Descriptor rest_{0, 0};
  double descriptor_at_ = 0;
  std::deque<Request> requests_;
  std::deque<std::uint64_t> descriptor_ends_;
};

/// Card to host. Posted writes queue behind a buffer of fixed size.
class C2hChannel {
 public:
  C2hChannel(Link& link, std::uint64_t address);

  /// When the channel next has room for a beat.
  [[nodiscard]] double ready_at() const { return ready_at_; }
  void put(std::uint64_t bytes, double now);
  /// Ends the packet. Gives the time at which the host sees the write-back.
  double finish(double now);

 private:
  [[nodiscard]] std::uint64_t room_in_tlp() const;
  void write(std::uint64_t bytes, double now);
  double write_back(double now);

  Link& link_;
  DescriptorFetcher fetcher_;
  Wire limit_;
  std::uint64_t address_;
  std::uint64_t buffered_ = 0;
  double buffer_ns_;
  double ready_at_;
  double written_at_ = 0;
};

}  // namespace starling::sim
