// The short ways to run jobs and learn their timing, for a driver that has no host work to overlap.
#pragma once

#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "starling/timeline.hpp"

namespace starling {

/// Lets `submit` queue jobs on a ring, and waits for them all.
template <typename Submit>
Timing run_jobs(Device& device, Submit&& submit) {
  Timeline timeline(device.board());
  JobRing ring(device, timeline);
  std::forward<Submit>(submit)(ring);
  ring.drain();
  return std::move(timeline).finish();
}

/// Runs one job, and replaces `output` with its reply.
template <typename Value>
requires std::is_trivially_copyable_v<Value> Timing run_job(Device& device, const Request& request,
                                                            std::vector<Value>& output) {
  return run_jobs(device, [&](JobRing& ring) {
    ring.submit("job", request, [&](const Reply& reply) {
      if (reply.payload.size() % sizeof(Value) != 0) {
        throw DeviceError(DeviceError::Kind::protocol, "the reply is not a whole number of values");
      }
      output.resize(reply.payload.size() / sizeof(Value));
      if (!output.empty()) std::memcpy(output.data(), reply.payload.data(), reply.payload.size());
    });
  });
}

}  // namespace starling
