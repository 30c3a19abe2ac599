// Document scoring in two passes: flag the words that a Bloom filter knows, then add up the weights of those.
// Usage: scoring [DOCUMENTS [REPEATS]]
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr std::uint32_t kFilterBits = 1 << 19;
constexpr std::size_t kDocumentWords = 3500;

/// MurmurHash2 of a 24-bit id.
std::uint32_t murmur2(std::uint32_t id, std::uint32_t seed) {
  constexpr std::uint32_t kMultiplier = 0x5bd1e995;
  std::uint32_t hash = (seed ^ 3 ^ id) * kMultiplier;
  hash = (hash ^ hash >> 13) * kMultiplier;
  return hash ^ hash >> 15;
}

bool has_bit(const std::uint32_t* filter, std::uint32_t bit) {
  return (filter[bit % kFilterBits / 32] >> bit % 32 & 1) != 0;
}

void hash_pass(const std::uint32_t* words, std::size_t count, const std::uint32_t* filter, std::uint8_t* flags) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t p = murmur2(words[i] >> 8, 1);
    flags[i] = has_bit(filter, p) && has_bit(filter, p + murmur2(words[i] >> 8, 5)) ? 1 : 0;
  }
}

void score_pass(const std::uint32_t* words, const std::uint8_t* flags, const std::uint32_t* weights,
                std::vector<std::uint64_t>& scores) {
  for (std::size_t document = 0; document < scores.size(); ++document) {
    // Listing the flagged words first lets their cache misses overlap.
    std::size_t flagged[kDocumentWords];
    std::size_t count = 0;
    for (std::size_t i = document * kDocumentWords; i < (document + 1) * kDocumentWords; ++i) {
      flagged[count] = i;
      count += flags[i] != 0;
    }
    std::uint64_t score = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t word = words[flagged[i]];
      score += std::uint64_t{weights[word >> 8]} * (word & 255);
    }
    scores[document] = score;
  }
}

std::uint32_t next_random(std::uint64_t& state) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 32;
}

int main(int argc, char** argv) {
  const std::size_t documents = argc > 1 ? std::atoi(argv[1]) : 4000;
  const int repeats = argc > 2 ? std::atoi(argv[2]) : 16;
  std::uint64_t state = 1;
  std::vector<std::uint32_t> words(documents * kDocumentWords);
  for (std::uint32_t& word : words) word = next_random(state);

  std::vector<std::uint8_t> flags(words.size());
  std::vector<std::uint64_t> scores(documents);
  std::vector<std::uint32_t> weights(1 << 24);
  std::uint64_t total = 0;
  for (int profile = 0; profile < repeats; ++profile) {
    std::vector<std::uint32_t> filter(kFilterBits / 32);
    for (int i = 0; i < 16384; ++i) {
      const std::uint32_t id = next_random(state) >> 8;
      weights[id] = 10;
      const std::uint32_t p = murmur2(id, 1);
      for (const std::uint32_t bit : {p, p + murmur2(id, 5)}) filter[bit % kFilterBits / 32] |= 1U << bit % 32;
    }
    hash_pass(words.data(), words.size(), filter.data(), flags.data());
    score_pass(words.data(), flags.data(), weights.data(), scores);
    for (const std::uint64_t score : scores) total += score;
  }
  std::printf("%lu\n", total);
}
