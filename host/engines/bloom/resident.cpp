#include "starling/resident.hpp"

#include "host/engines/bloom/scan.hpp"
#include "starling/jobs.hpp"
#include "starling/map/bloom.hpp"

namespace starling {

ResidentCorpus::ResidentCorpus(Device& device, Corpus& corpus, const ScoreOptions& options)
    : device_(device), corpus_(corpus) {
  device.require_engine(map::bloom::kIdentity, "bloom");
  // Every buffer is claimed first, so that a corpus that is too large fails before a long upload.
  for (WordBlock block; read_block(corpus, options, block, read_ms_); block = {}) {
    buffers_.emplace_back(device, block.words.size_bytes(), blocks_.size() % std::max(1U, device.board().memory.banks));
    blocks_.push_back(std::move(block));
  }
  upload_ = run_jobs(device, [&](JobRing& ring) {
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      upload(ring, buffers_[i], std::as_bytes(blocks_[i].words));
      if (options.progress) options.progress(static_cast<double>(i) / static_cast<double>(blocks_.size()));
    }
  });
}

ScoreResult ResidentCorpus::score(const Profile& profile, const ScoreOptions& options) {
  return scan(profile, options, false);
}

ScoreResult ResidentCorpus::score_streamed(const Profile& profile, const ScoreOptions& options) {
  return scan(profile, options, true);
}

ScoreResult ResidentCorpus::scan(const Profile& profile, const ScoreOptions& options, bool streamed) {
  std::size_t done = 0;
  return scan_blocks(device_, corpus_, profile, options, [&](std::size_t) -> std::optional<Scan> {
    if (done == blocks_.size()) return std::nullopt;
    const WordBlock& block = blocks_[done];
    const Request request = streamed ? Request{.payload = std::as_bytes(block.words)}
                                     : Request{.route = {.source = buffers_[done].whole()}};
    return Scan{&block, request, static_cast<double>(++done) / static_cast<double>(blocks_.size())};
  });
}

}  // namespace starling
