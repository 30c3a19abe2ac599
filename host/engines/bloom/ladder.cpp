#include <algorithm>
#include <cstring>

#include "host/engines/bloom/scan.hpp"
#include "host/engines/bloom/verify.hpp"
#include "starling/map/bloom.hpp"
#include "starling/resident.hpp"

namespace starling {
namespace {

constexpr std::size_t kTutorialBuffers = 8;
constexpr std::size_t kMaxPieceWords = 60'000'000;  // what one job can carry

struct Plan {
  const char* name;
  std::size_t buffers;
  bool pipelined;  ///< A job uploads one piece, scans the one before, and downloads the one before that.
  bool host_overlaps;
  std::uint32_t banks;
};

constexpr std::array<Plan, 4> kPlans = {{{"one buffer", 1, false, false, 1},
                                         {"split buffers", kTutorialBuffers, true, false, 1},
                                         {"host overlapped", kTutorialBuffers, true, true, 1},
                                         {"two memory banks", kTutorialBuffers, true, true, 2}}};

/// All the words in one array, as the tutorial has them.
struct HeldCorpus {
  HeldCorpus(Corpus& source, const ScoreOptions& options) : corpus(source) {
    for (WordBlock block; read_block(source, options, block, read_ms);) {
      words.insert(words.end(), block.words.begin(), block.words.end());
      ends.push_back(words.size());
      blocks.push_back({.document_ends = block.document_ends, .excess = block.excess});
    }
    for (std::size_t i = 0; i < blocks.size(); ++i) blocks[i].words = std::span(words).first(ends[i]).subspan(begin(i));
  }
  [[nodiscard]] std::size_t begin(std::size_t block) const { return block == 0 ? 0 : ends[block - 1]; }

  const Corpus& corpus;
  std::vector<Word> words;
  std::vector<WordBlock> blocks;
  std::vector<std::size_t> ends;
  double read_ms = 0;
};

/// One step with the tutorial's engine.
class Climb {
 public:
  Climb(Device& device, const HeldCorpus& held, const Plan& plan, Progress progress)
      : held_(held), plan_(plan), progress_(std::move(progress)), timeline_(device.board()), ring_(device, timeline_) {
    const std::size_t total = held.words.size();
    const std::size_t size = std::clamp<std::size_t>((total + plan.buffers - 1) / plan.buffers, 1, kMaxPieceWords);
    for (std::size_t begin = 0; begin < total; begin += size) {
      const auto words = std::span(held.words).subspan(begin, std::min(size, total - begin));
      const std::uint32_t bank = pieces_.size() % plan.banks;
      pieces_.push_back(
          {words, Buffer(device, words.size_bytes(), bank), Buffer(device, (words.size() + 63) / 64 * 64, bank)});
    }
    flags_.reserve(total);
  }

  std::vector<std::uint64_t> run(const Profile& profile, bool verify) {
    load_profile(timeline_, ring_, held_.corpus, profile, filter_, tally_);
    const std::size_t lag = plan_.pipelined ? 1 : pieces_.size();
    const std::size_t jobs = pieces_.empty() ? 0 : pieces_.size() + 2 * lag;
    for (std::size_t job = 0; job < jobs; ++job) {
      ring_.submit("move and scan", request(job, lag), [=, this](const Reply& reply) {
        flags_.insert(flags_.end(), reply.payload.begin(), reply.payload.end());
        if (plan_.host_overlaps) score_arrived(verify);
        if (progress_) progress_(static_cast<double>(job + 1) / static_cast<double>(jobs));
      });
    }
    ring_.drain();
    score_arrived(verify);
    return tally_.value().take_scores();
  }

  Timing finish() && { return std::move(timeline_).finish(); }

 private:
  struct Piece {
    std::span<const Word> words;
    Buffer input;
    Buffer flags;
  };

  [[nodiscard]] Request request(std::size_t job, std::size_t lag) const {
    const auto piece = [&](std::size_t stage) {
      return job >= stage * lag && job - stage * lag < pieces_.size() ? &pieces_[job - stage * lag] : nullptr;
    };
    Request request;
    if (const Piece* sent = piece(0)) {
      request.payload = std::as_bytes(sent->words);
      request.route.upload = sent->input.whole();
    }
    if (const Piece* scanned = piece(1)) {
      request.route.source = scanned->input.whole();
      request.route.sink = scanned->flags.whole();
    }
    if (const Piece* fetched = piece(2)) request.route.download = fetched->flags.part(0, fetched->words.size());
    return request;
  }

  void score_arrived(bool verify) {
    for (; scored_ < held_.blocks.size() && held_.ends[scored_] <= flags_.size(); ++scored_) {
      const WordBlock& block = held_.blocks[scored_];
      timeline_.host("score", [&] {
        const std::byte* begin = flags_.data() + held_.begin(scored_);
        const std::byte* end = begin + block.words.size();
        hits_.clear();
        for (const std::byte* at = begin; at < end; ++at) {
          at = static_cast<const std::byte*>(std::memchr(at, 1, end - at));
          if (at == nullptr) break;
          hits_.push_back(at - begin);
        }
        tally_.value().add(block, hits_);
      });
      if (verify) verify_flags(filter_.value(), block.words, hits_, held_.begin(scored_));
    }
  }

  const HeldCorpus& held_;
  Plan plan_;
  Progress progress_;
  std::vector<Piece> pieces_;
  std::optional<BloomFilter> filter_;
  std::optional<Tally> tally_;
  std::vector<std::byte> flags_;
  std::vector<std::uint32_t> hits_;
  std::size_t scored_ = 0;
  Timeline timeline_;
  JobRing ring_;
};

}  // namespace

Ladder climb_ladder(Device& tutorial, Device& streaming, Corpus& corpus, const Profile& profile,
                    const ScoreOptions& options) {
  tutorial.require_engine(map::bloom::kFlagsIdentity, "bloom_flags");
  streaming.require_engine(map::bloom::kIdentity, "bloom");
  const HeldCorpus held(corpus, options);
  Ladder ladder;
  const std::size_t plans = kPlans.size() - (tutorial.board().memory.banks > 1 ? 0 : 1);
  const Progress progress = [&](double share) {
    if (options.progress)
      options.progress((static_cast<double>(ladder.steps.size()) + share) / static_cast<double>(plans + 1));
  };

  std::vector<std::vector<std::uint64_t>> scores;
  for (const Plan& plan : std::span(kPlans).first(plans)) {
    Climb climb(tutorial, held, plan, progress);
    scores.push_back(climb.run(profile, options.verify));
    ladder.steps.push_back({plan.name, std::move(climb).finish()});
  }

  ScoreOptions last = options;
  last.beside_cpu = true;
  last.progress = progress;
  std::size_t done = 0;
  ladder.last = scan_blocks(streaming, corpus, profile, last, [&](std::size_t) -> std::optional<Scan> {
    if (done == held.blocks.size()) return std::nullopt;
    const WordBlock& block = held.blocks[done++];
    return Scan{&block,
                {.payload = std::as_bytes(block.words)},
                static_cast<double>(done) / static_cast<double>(held.blocks.size())};
  });
  ladder.last.read_ms = held.read_ms;
  ladder.steps.push_back({"streamed, hits back", ladder.last.timing.value()});
  for (const auto& step_scores : scores) verify_scores(step_scores, ladder.last.scores, corpus);
  return ladder;
}

}  // namespace starling
