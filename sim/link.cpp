#include "starling/sim/link.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace starling::sim {
namespace {

bool is_power_of_two_in(std::uint32_t value, std::uint32_t least, std::uint32_t most) {
  return std::has_single_bit(value) && value >= least && value <= most;
}

bool is_rate_limit(double gbps) { return gbps == 0 || (gbps >= 0.01 && gbps <= 1000); }

/// Symbol times between acks: the PCIe base specification's "Ack transmission latency limit".
double ack_interval(const LinkConfig& link) {
  constexpr std::array kInternalDelay = {19, 70, 115};
  constexpr double kTlpOverhead = 28;
  double factor = link.lanes <= 8 ? 1.0 : 2.0;
  if (link.max_payload <= 256) factor = link.lanes <= 4 ? 1.4 : link.lanes == 8 ? 2.5 : 3.0;
  return std::floor((link.max_payload + kTlpOverhead) * factor / link.lanes) + kInternalDelay.at(link.generation - 1);
}

double capped(double gbps, double limit) { return limit > 0 ? std::min(gbps, limit) : gbps; }

}  // namespace

std::string find_fault(const LinkConfig& link) {
  const auto fault = [](const char* name, auto value, const char* allowed) {
    return fmt::format("{} is {}; it must be {}", name, value, allowed);
  };
  if (link.generation < 1 || link.generation > 3) return fault("the generation", link.generation, "1, 2 or 3");
  if (!is_power_of_two_in(link.lanes, 1, 16)) return fault("the number of lanes", link.lanes, "1, 2, 4, 8 or 16");
  constexpr const char* kTlpSizes = "a power of two from 128 to 4096";
  if (!is_power_of_two_in(link.max_payload, 128, 4096)) return fault("MPS", link.max_payload, kTlpSizes);
  if (!is_power_of_two_in(link.max_read_request, 128, 4096)) return fault("MRRS", link.max_read_request, kTlpSizes);
  if (link.address_bits != 32 && link.address_bits != 64) return fault("address_bits", link.address_bits, "32 or 64");
  if (link.read_tags < 2 || link.read_tags > 256) return fault("read_tags", link.read_tags, "from 2 to 256");
  if (!is_power_of_two_in(link.descriptor_bytes, 4096, 1U << 27)) {
    return fault("descriptor_bytes", link.descriptor_bytes, "a power of two from 4096 to 2^27");
  }
  if (link.round_trip_ns > 100'000) return fault("round_trip_ns", link.round_trip_ns, "at most 100000");
  constexpr const char* kLimits = "0 or from 0.01 to 1000";
  if (!is_rate_limit(link.h2c_limit_gbps)) return fault("h2c_limit_gbps", link.h2c_limit_gbps, kLimits);
  if (!is_rate_limit(link.c2h_limit_gbps)) return fault("c2h_limit_gbps", link.c2h_limit_gbps, kLimits);
  return {};
}

double tlp_gbps(const LinkConfig& link) {
  constexpr std::array kLaneGbps = {0.25, 0.5, 128.0 / 130};
  constexpr double kDllpBytes = 8;  // one ack and one credit update in each interval
  constexpr double kSkipShare = 4.0 / 1538;
  return kLaneGbps.at(link.generation - 1) * link.lanes * (1 - 2 * kDllpBytes / ack_interval(link) - kSkipShare);
}

double peak_h2c_gbps(const LinkConfig& link) {
  const double payload = std::min(link.max_payload, link.max_read_request);
  const double wire = tlp_gbps(link) * payload / (payload + kCompletionOverhead);
  const double in_flight = static_cast<double>(link.read_tags) * link.max_read_request;
  return capped(std::min(wire, in_flight / std::max(link.round_trip_ns, 1U)), link.h2c_limit_gbps);
}

double peak_c2h_gbps(const LinkConfig& link) {
  return capped(tlp_gbps(link) * link.max_payload / (link.max_payload + request_overhead(link)), link.c2h_limit_gbps);
}

}  // namespace starling::sim
