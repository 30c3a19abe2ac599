// Documents as a stream of words, and the profile that they are scored against.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace starling {

/// A word holds its id in bits 31..8 and its frequency in bits 7..0.
using Word = std::uint32_t;
inline constexpr std::uint32_t kWordIds = 1U << 24;

/// A run of consecutive words. A document may span any number of blocks.
struct WordBlock {
  /// What a count adds beyond the 255 that its word can hold.
  struct Excess {
    std::uint32_t position;
    std::uint64_t count;
  };

  std::span<const Word> words;               ///< Points into `storage`, or into memory that outlives the corpus.
  std::vector<std::uint32_t> document_ends;  ///< Ascending offsets; an empty document repeats one.
  std::vector<Excess> excess;                ///< By ascending position.
  std::vector<Word> storage;
};

class Corpus {
 public:
  virtual ~Corpus() = default;
  /// Refills `block` with the next `max_words` words, or fewer at the end. False once nothing is left.
  virtual bool read(WordBlock& block, std::size_t max_words) = 0;
  /// What a report calls a document: its file name or its number.
  [[nodiscard]] virtual std::string document_name(std::size_t index) const { return std::to_string(index); }
  /// The share that has been read, from 0 to 1.
  [[nodiscard]] virtual double progress() const = 0;
};

struct ProfileEntry {
  std::uint32_t id;
  std::uint64_t weight;
};

/// Each id at most once.
using Profile = std::vector<ProfileEntry>;

}  // namespace starling
