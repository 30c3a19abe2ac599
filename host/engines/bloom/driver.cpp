#include <algorithm>

#include "host/engines/bloom/scan.hpp"
#include "host/engines/bloom/verify.hpp"
#include "host/engines/reply_words.hpp"
#include "starling/bloom.hpp"
#include "starling/map/bloom.hpp"
#include "starling/scoring.hpp"

namespace starling {
namespace {

constexpr double kNsInMs = 1e6;

/// What is done with every block, wherever its hits came from.
class Ledger {
 public:
  explicit Ledger(const ScoreOptions& options) : options_(options) {}

  void record(const BloomFilter& filter, const WordBlock& block, std::span<const std::uint32_t> hits, double progress) {
    if (options_.verify) verify_flags(filter, block.words, {hits.begin(), hits.end()}, result.words);
    if (options_.on_hits) options_.on_hits(block, hits);
    if (options_.progress) options_.progress(progress);
    result.words += block.words.size();
    result.hits += hits.size();
  }

  ScoreResult result;

 private:
  const ScoreOptions& options_;
};

/// The tuned CPU scorer, with a stopwatch.
class CpuScorer {
 public:
  CpuScorer(const Profile& profile, const Corpus& corpus)
      : ns_(thread_time_ns([&] {
          filter.emplace(profile);
          tally.emplace(profile, &corpus);
        })) {}

  std::span<const std::uint32_t> add(const WordBlock& block) {
    ns_ += thread_time_ns([&] {
      filter->scan(block.words, hits_);
      tally->add(block, hits_);
    });
    return hits_;
  }
  [[nodiscard]] double ms() const { return ns_ / kNsInMs; }

  std::optional<BloomFilter> filter;
  std::optional<Tally> tally;

 private:
  std::vector<std::uint32_t> hits_;
  double ns_;
};

}  // namespace

bool read_block(Corpus& corpus, const ScoreOptions& options, WordBlock& block, double& read_ms) {
  const std::size_t max_words = std::clamp<std::size_t>(options.buffer_words, 1, kMaxPayloadBytes / 8);
  bool more = false;
  read_ms += thread_time_ns([&] { more = corpus.read(block, max_words); }) / kNsInMs;
  return more;
}

void load_profile(Timeline& timeline, JobRing& ring, const Corpus& corpus, const Profile& profile,
                  std::optional<BloomFilter>& filter, std::optional<Tally>& tally) {
  timeline.host("build filter", [&] { filter.emplace(profile); });
  Request load{.payload = filter->bytes()};
  load.args[map::bloom::kArgLoad] = 1;
  ring.submit("load filter", load);
  timeline.host("build weights", [&] { tally.emplace(profile, &corpus); });
}

ScoreResult scan_blocks(Device& device, const Corpus& corpus, const Profile& profile, const ScoreOptions& options,
                        const std::function<std::optional<Scan>(std::size_t slot)>& next) {
  Ledger ledger(options);
  std::optional<CpuScorer> cpu;
  if (options.beside_cpu) cpu.emplace(profile, corpus);
  std::optional<BloomFilter> filter;
  std::optional<Tally> tally;
  std::vector<std::uint32_t> hits;
  Timeline timeline(device.board());
  JobRing ring(device, timeline);

  load_profile(timeline, ring, corpus, profile, filter, tally);
  while (const std::optional<Scan> scan = next(ring.free_slot())) {
    ring.submit("scan", scan->request, [&, &block = *scan->block, progress = scan->progress](const Reply& reply) {
      timeline.host("score", [&] {
        read_words(reply, hits);
        tally->add(block, hits);
      });
      if (cpu) cpu->add(block);
      ledger.record(*filter, block, hits, progress);
    });
  }
  ring.drain();

  ScoreResult result = std::move(ledger.result);
  result.scores = tally->take_scores();
  result.timing = std::move(timeline).finish();
  if (cpu) {
    verify_scores(result.scores, cpu->tally->take_scores(), corpus);
    result.cpu_ms = cpu->ms();
  }
  return result;
}

ScoreResult score_documents(Device& device, Corpus& corpus, const Profile& profile, const ScoreOptions& options) {
  device.require_engine(map::bloom::kIdentity, "bloom");
  std::array<WordBlock, JobRing::kSlots> blocks;
  double read_ms = 0;
  ScoreResult result = scan_blocks(device, corpus, profile, options, [&](std::size_t slot) -> std::optional<Scan> {
    WordBlock& block = blocks.at(slot);
    if (!read_block(corpus, options, block, read_ms)) return std::nullopt;
    return Scan{&block, {.payload = std::as_bytes(block.words)}, corpus.progress()};
  });
  result.read_ms = read_ms;
  return result;
}

ScoreResult score_documents_on_cpu(Corpus& corpus, const Profile& profile, const ScoreOptions& options) {
  Ledger ledger(options);
  CpuScorer cpu(profile, corpus);
  for (WordBlock block; read_block(corpus, options, block, ledger.result.read_ms);) {
    ledger.record(*cpu.filter, block, cpu.add(block), corpus.progress());
  }
  ledger.result.scores = cpu.tally->take_scores();
  ledger.result.cpu_ms = cpu.ms();
  return std::move(ledger.result);
}

}  // namespace starling
