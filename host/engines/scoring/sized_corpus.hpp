#pragma once

#include <cstdint>
#include <optional>

#include "starling/corpus.hpp"

namespace starling::scoring {

/// A corpus whose lengths come apart from its words. This class cuts the blocks.
class SizedCorpus : public Corpus {
 public:
  bool read(WordBlock& block, std::size_t max_words) final;
  [[nodiscard]] double progress() const final;

 protected:
  explicit SizedCorpus(std::uint64_t documents) : documents_(documents) {}

 private:
  /// Called once for each document, in order.
  virtual std::uint64_t next_length() = 0;
  /// The next `count` words, which may be put into `storage`.
  virtual std::span<const Word> next_words(std::size_t count, std::vector<Word>& storage) = 0;

  std::uint64_t documents_;
  std::uint64_t ended_ = 0;
  std::optional<std::uint64_t> left_in_document_;
};

}  // namespace starling::scoring
