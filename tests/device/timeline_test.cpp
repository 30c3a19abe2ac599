#include "starling/timeline.hpp"

#include <gtest/gtest.h>

namespace starling {
namespace {

constexpr double kMs = 1e6;

/// A millisecond on the default board.
Reply millisecond_job(std::uint64_t bytes_in, std::uint64_t starved) {
  return {.counters = {.cycles = 125'000, .starved = starved},
          .timing = {.cycles = 125'000, .end_ns = kMs},
          .bytes_in = bytes_in};
}

Timing run_jobs(int jobs, int in_flight, double prepare_ns, const Reply& reply) {
  Timeline timeline(load_board());
  for (int i = 0; i < jobs + in_flight; ++i) {
    if (i >= in_flight) timeline.awaited("job", reply);
    if (i >= jobs) continue;
    timeline.add_host("prepare", prepare_ns);
    timeline.submitted();
  }
  return std::move(timeline).finish();
}

TEST(Timeline, OneBufferAddsHostAndCard) {
  EXPECT_DOUBLE_EQ(run_jobs(10, 1, 0.5 * kMs, millisecond_job(0, 0)).end_to_end_ms, 15);
}

TEST(Timeline, ARingHidesTheHostBehindTheCard) {
  const Timing timing = run_jobs(10, 2, 0.5 * kMs, millisecond_job(0, 0));
  EXPECT_DOUBLE_EQ(timing.end_to_end_ms, 10.5);
  EXPECT_DOUBLE_EQ(timing.modelled_ms, 10);
  EXPECT_EQ(timing.bound, Timing::Bound::engine);
  EXPECT_EQ(timing.spans.size(), 40);
}

TEST(Timeline, ASlowHostIsTheBound) {
  const Timing timing = run_jobs(10, 2, 3 * kMs, millisecond_job(0, 0));
  EXPECT_DOUBLE_EQ(timing.end_to_end_ms, 31);
  EXPECT_EQ(timing.bound, Timing::Bound::host);
}

TEST(Timeline, AStarvedEngineMeansTheLink) {
  EXPECT_EQ(run_jobs(10, 2, 0, millisecond_job(1'600'000, 30'000)).bound, Timing::Bound::link);
}

}  // namespace
}  // namespace starling
