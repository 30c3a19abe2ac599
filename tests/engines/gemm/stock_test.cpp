// Panels that come ahead of their steps, or stay for the next block.
#include <deque>
#include <random>

#include "starling/map/gemm.hpp"
#include "tests/engines/gemm/helpers.hpp"

namespace starling::test {
namespace {

namespace gemm_map = map::gemm;

/// Writes a job for the small card, whose beats are words, and follows docs/gemm.md to its reply.
/// Each row of A has a value of its own in one lane, and each weight is 1.
class StockJob {
 public:
  void stock(std::uint32_t rows, bool keep) {
    add_word(rows, 0, keep ? 1U << gemm_map::kStockKeep : 0);
    bring(rows);
    if (sums_.empty()) keeps_ = keep;
  }

  void step(std::uint32_t rows, bool last) {
    add_word(rows, 1, last ? 1U << gemm_map::kStepLast : 0);
    if (ahead() == 0) bring(rows);
    words.insert(words.end(), 4, 0x01010101);
    malformed_ |= ahead() < rows;
    if (malformed_) return;
    sums_.resize(rows);
    for (std::uint32_t& sum : sums_) sum += ring_[next_++];
    if (!keeps_) ring_.erase(ring_.begin(), ring_.begin() + std::exchange(next_, 0));
    if (!last) return;
    for (const std::uint32_t sum : std::exchange(sums_, {})) reply.insert(reply.end(), 4, sum);
    next_ = 0;
    keeps_ = false;
  }

  [[nodiscard]] std::size_t ahead() const { return malformed_ ? 0 : ring_.size() - next_; }
  [[nodiscard]] bool is_good() const { return !malformed_ && ring_.empty() && sums_.empty(); }

  static constexpr std::size_t kPanelDepth = 512;
  std::vector<std::uint32_t> words;
  std::vector<std::uint32_t> reply;

 private:
  void add_word(std::uint32_t rows, std::uint32_t tiles, std::uint32_t flags) {
    words.push_back(rows << gemm_map::kStepRows | tiles << gemm_map::kStepTiles | 1U << gemm_map::kStepGroups | flags);
  }

  void bring(std::uint32_t rows) {
    for (; rows > 0; --rows) words.push_back(ring_.emplace_back(words.size() % 127));
    malformed_ |= ring_.size() > kPanelDepth;
  }

  std::deque<std::uint32_t> ring_;
  std::vector<std::uint32_t> sums_;
  std::size_t next_ = 0;
  bool keeps_ = false;
  bool malformed_ = false;
};

void expect_as_documented(Device& device, const StockJob& job) {
  const auto run = [&] { return device.submit({.payload = std::as_bytes(std::span(job.words))}).wait(); };
  if (job.is_good()) {
    EXPECT_THAT(run().payload, testing::ElementsAreArray(std::as_bytes(std::span(job.reply))));
  } else {
    EXPECT_EQ(kind_of_failure(run), DeviceError::Kind::rejected);
  }
  EXPECT_EQ(device.read_engine(gemm_map::kRegHolding), 0);
}

TEST(GemmStock, FollowsTheFormatInRandomJobsGoodAndBad) {
  Device device(kSmallCard, {.conditions = {.stall_seed = 3}, .simulation = {.assertions = true}});
  ASSERT_EQ(device.read_engine(gemm_map::kRegPanelDepth), StockJob::kPanelDepth);
  std::mt19937 random(1);
  int good = 0;
  for (int trial = 0; trial < 200 && !HasFailure(); ++trial) {
    StockJob job;
    const std::uint32_t unit = 1 + random() % (trial % 2 == 0 ? 3 : 128);
    for (int blocks = 1 + random() % 4; blocks > 0; --blocks) {
      const std::uint32_t rows = unit * (1 + random() % 2);
      for (int steps = 1 + random() % 3; steps > 0; --steps) {
        while (random() % 2 == 0) job.stock(unit * (random() % 3), random() % 2 == 0);
        job.step(rows, steps == 1);
      }
    }
    while (trial % 5 != 0 && job.ahead() > 0) job.step(unit, true);
    expect_as_documented(device, job);
    good += job.is_good() ? 1 : 0;
  }
  EXPECT_THAT(good, testing::AllOf(testing::Gt(50), testing::Lt(150)));
}

TEST(GemmStock, FillsTheRingAndNoMore) {
  Device device(kSmallCard, {.simulation = {.assertions = true}});
  for (const std::uint32_t excess : {1, 0}) {
    StockJob job;
    for (const std::uint32_t rows : {256U, 256U, excess}) job.stock(rows, true);
    for (const bool last : {false, true, false, true}) job.step(256, last);
    if (excess > 0) job.step(excess, true);
    ASSERT_EQ(job.is_good(), excess == 0);
    expect_as_documented(device, job);
  }
}

TEST(GemmStock, IsHeldForTheNextJob) {
  Device device(kSmallCard);
  for (const std::uint32_t rows : {0, 3}) {
    StockJob job;
    job.stock(rows, rows == 0);
    Request first{.payload = std::as_bytes(std::span(job.words))};
    first.args[gemm_map::kArgHold] = 1;
    device.submit(first).wait();
    EXPECT_EQ(device.read_engine(gemm_map::kRegHolding), 1);
    job.words.clear();
    do job.step(3, true);
    while (job.ahead() > 0);
    expect_as_documented(device, job);
  }
}

TEST(GemmStock, ServesBandsBatchesAndShortJobs) {
  // Shapes whose panels the driver keeps, and sends ahead in whole or in part.
  Device device(kSmallCard, {.simulation = {.assertions = true}});
  for (const auto& [m, n, k, batches] : {std::array{300, 90, 100, 1}, {250, 70, 150, 2}, {130, 200, 50, 3}}) {
    const Matrix a = random_matrix(Element::int8, m, k, batches, 1);
    const Matrix b = random_matrix(Element::int8, k, n, 1, 2);
    for (const std::size_t job_bytes : {0, 5000}) {
      EXPECT_NO_THROW(
          (void)multiply(device, a.view(), b.view(), {.bias = {1}, .verify = true, .job_bytes = job_bytes}));
    }
  }
}

}  // namespace
}  // namespace starling::test
