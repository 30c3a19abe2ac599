// Integer arithmetic only: the standard library's distributions differ from one implementation to the next.
#include <vector>

#include "host/engines/scoring/sized_corpus.hpp"
#include "host/engines/scoring/words.hpp"
#include "starling/workload.hpp"

namespace starling {
namespace {

using namespace scoring;

constexpr std::int64_t kMeanLength = 3500;
constexpr std::int64_t kLengthDeviation = 500;
constexpr std::int64_t kLeastLength = 100;
static_assert(kMeanLength - 6 * kLengthDeviation >= kLeastLength, "next_length() would have to clamp");
constexpr std::uint64_t kHighestFrequency = 254;
constexpr std::size_t kProfileIds = 16384;
constexpr std::uint64_t kWeight = 10;

/// Wang Yi's wyrand generator, which costs one multiplication a number.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t operator()() {
    state_ += 0xa0761d6478bd642f;
    const __uint128_t product = __uint128_t{state_} * (state_ ^ 0xe7037ed1a0b428db);
    return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
  }

 private:
  std::uint64_t state_;
};

std::uint32_t id_from(std::uint64_t bits) { return bits >> (64 - kIdBits); }

class SyntheticCorpus final : public SizedCorpus {
 public:
  SyntheticCorpus(std::uint64_t documents, Random lengths, Random words)
      : SizedCorpus(documents), lengths_(lengths), words_(words) {}

 private:
  // Twelve uniform numbers add up to a nearly normal one, with mean 6 and deviation 1.
  std::uint64_t next_length() override {
    std::uint64_t sum = 0;
    for (int i = 0; i < 12; ++i) sum += lengths_() >> 32;
    return kMeanLength - 6 * kLengthDeviation + ((sum * kLengthDeviation + (1U << 31)) >> 32);
  }

  std::span<const Word> next_words(std::size_t count, std::vector<Word>& storage) override {
    storage.resize(count);
    Random random = words_;
    for (Word& word : storage) {
      const std::uint64_t bits = random();
      word = make_word(id_from(bits), 1 + ((bits & UINT32_MAX) * kHighestFrequency >> 32));
    }
    words_ = random;
    return storage;
  }

  Random lengths_;
  Random words_;
};

Profile synthetic_profile(Random random) {
  Profile profile;
  std::vector<bool> is_taken(kWordIds);
  while (profile.size() < kProfileIds) {
    const std::uint32_t id = id_from(random());
    if (!is_taken[id]) profile.push_back({id, kWeight});
    is_taken[id] = true;
  }
  return profile;
}

}  // namespace

Workload synthetic_workload(std::uint64_t documents, std::uint64_t seed) {
  if (documents > kMaxDocuments) {
    throw InputError(fmt::format("{} synthetic documents are more than the limit of {}", documents, kMaxDocuments));
  }
  Random seeds(seed);
  const Random lengths(seeds());
  const Random words(seeds());
  return {std::make_unique<SyntheticCorpus>(documents, lengths, words), synthetic_profile(Random(seeds()))};
}

}  // namespace starling
