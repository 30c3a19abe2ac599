#include <limits>
#include <optional>

#include "sim/dma.hpp"

namespace starling::sim {

LinkMeasurement measure_link(const LinkConfig& link, std::uint64_t h2c_bytes, std::uint64_t c2h_bytes,
                             std::uint32_t misalignment) {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  Link shared(link);
  // Both channels fetch their first descriptors before either asks for data.
  std::optional<C2hChannel> c2h;
  std::optional<H2cChannel> h2c;
  if (c2h_bytes > 0) c2h.emplace(shared, misalignment);
  if (h2c_bytes > 0) h2c.emplace(shared, h2c_bytes, contiguous_plan(link, misalignment));

  LinkMeasurement result;
  std::uint64_t taken = 0;
  std::uint64_t put = 0;
  while (taken < h2c_bytes || put < c2h_bytes) {
    const double read_at = taken < h2c_bytes ? h2c->request_up_to(taken + 1).arrival : kNever;
    const double write_at = put < c2h_bytes ? c2h->ready_at() : kNever;
    if (read_at <= write_at) {
      taken = h2c->request_up_to(taken + 1).end;
      h2c->taken(taken, read_at);
      result.h2c_ns = read_at;
    } else {
      const std::uint64_t bytes = std::min<std::uint64_t>(link.max_payload, c2h_bytes - put);
      c2h->put(bytes, write_at);
      put += bytes;
      if (put == c2h_bytes) result.c2h_ns = c2h->finish(write_at);
    }
  }
  result.wire = shared.sent;
  return result;
}

}  // namespace starling::sim
