#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "host/engines/scoring/sized_corpus.hpp"
#include "starling/error.hpp"
#include "starling/workload.hpp"

namespace starling {
namespace {

class MemoryCorpus final : public scoring::SizedCorpus {
 public:
  MemoryCorpus(std::span<const Word> words, std::span<const std::uint32_t> lengths)
      : SizedCorpus(lengths.size()), words_(words), lengths_(lengths) {}

 private:
  std::uint64_t next_length() override { return std::exchange(lengths_, lengths_.subspan(1)).front(); }

  std::span<const Word> next_words(std::size_t count, std::vector<Word>& /*storage*/) override {
    return std::exchange(words_, words_.subspan(count)).first(count);
  }

  std::span<const Word> words_;
  std::span<const std::uint32_t> lengths_;
};

}  // namespace

std::unique_ptr<Corpus> memory_corpus(std::span<const Word> words, std::span<const std::uint32_t> lengths) {
  const std::uint64_t total = std::accumulate(lengths.begin(), lengths.end(), std::uint64_t{0});
  if (total != words.size()) {
    throw InputError(fmt::format("the lengths add up to {} words, but there are {}", total, words.size()));
  }
  return std::make_unique<MemoryCorpus>(words, lengths);
}

}  // namespace starling
