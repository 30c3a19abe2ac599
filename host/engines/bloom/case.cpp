#include <array>
#include <random>

#include "host/engines/bloom/verify.hpp"
#include "host/engines/cases.hpp"
#include "starling/bloom.hpp"
#include "starling/workload.hpp"

namespace starling {
namespace {

class BloomCase final : public Case {
 public:
  BloomCase(std::uint64_t seed, std::size_t size) {
    // From an empty filter to a crowded one; from one word repeated to no repeats; from no hits to nothing else.
    constexpr std::array<std::size_t, 5> kProfileSizes = {0, 1, 100, 16'384, 40'000};
    constexpr std::array<std::size_t, 4> kVocabularies = {1, 3, 50, kWordIds};
    constexpr std::array<std::size_t, 4> kProfilePercent = {0, 3, 50, 100};
    std::mt19937_64 random(seed);
    const auto pick = [&](const auto& choices) { return choices.at(random() % choices.size()); };

    // An odd stride visits distinct ids.
    const std::uint32_t stride = random() | 1;
    const std::uint32_t origin = random();
    const auto nth_id = [&](std::size_t n) { return static_cast<std::uint32_t>(origin + n * stride) % kWordIds; };
    profile_.resize(pick(kProfileSizes));
    for (std::size_t i = 0; i < profile_.size(); ++i) profile_[i] = {nth_id(i), random() % 1'000'000};

    const std::size_t vocabulary = pick(kVocabularies);
    const std::size_t profile_percent = profile_.empty() ? 0 : pick(kProfilePercent);
    if (random() % 2 == 0) options_.buffer_words = 1 + size / (1 + random() % 8);
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t term = random() % vocabulary;
      const std::size_t n = random() % 100 < profile_percent ? term % profile_.size() : profile_.size() + term;
      words_.push_back(nth_id(n) << 8 | random() % 256);
    }
    for (std::size_t left = size; left > 0; left -= lengths_.back()) {
      lengths_.push_back(std::min<std::size_t>(left, random() % 4 == 0 ? 0 : random() % 500));
    }
  }

  Timing run(Device& device) override {
    hits_.clear();
    ScoreOptions options = options_;
    options.on_hits = [this](const WordBlock& block, std::span<const std::uint32_t> hits) {
      for (const std::uint32_t hit : hits) hits_.push_back(block.words.data() - words_.data() + hit);
    };
    ScoreResult result = score_documents(device, *memory_corpus(words_, lengths_), profile_, options);
    scores_ = std::move(result.scores);
    return std::move(result.timing).value();
  }

  void check() const override {
    verify_flags(BloomFilter(profile_), words_, hits_, 0);
    const auto corpus = memory_corpus(words_, lengths_);
    verify_scores(scores_, score_documents_on_cpu(*corpus, profile_).scores, *corpus);
  }

 private:
  Profile profile_;
  std::vector<Word> words_;
  std::vector<std::uint32_t> lengths_;
  ScoreOptions options_;
  std::vector<std::uint32_t> hits_;
  std::vector<std::uint64_t> scores_;
};

}  // namespace

std::unique_ptr<Case> generate_bloom_case(std::uint64_t seed, std::size_t size) {
  return std::make_unique<BloomCase>(seed, size);
}

}  // namespace starling
