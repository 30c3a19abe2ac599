// The host's part of document scoring. A card or BloomFilter::scan finds the hits in a block: the positions of its
// flagged words. Tally turns hits into scores, and FlagWriter into a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "starling/corpus.hpp"

namespace starling {

/// An id owns bits p and p + q, modulo 2^19, where p and q hash its three little-endian bytes with two seeds.
class BloomFilter {
 public:
  static constexpr std::uint32_t kBits = 1U << 19;
  static constexpr std::uint32_t kFirstSeed = 1;
  static constexpr std::uint32_t kSecondSeed = 5;

  explicit BloomFilter(const Profile& profile);

  /// Bit i is bit i % 8 of byte i / 8.
  [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(bits_)); }
  /// The plain reference, for one word.
  [[nodiscard]] bool flags(Word word) const;
  /// Replaces `hits` with the ascending positions of the flagged words, using the CPU's widest vectors.
  /// Takes fewer than 2^32 words at a time.
  void scan(std::span<const Word> words, std::vector<std::uint32_t>& hits) const;

 private:
  std::vector<std::uint32_t> bits_;
};

/// Sums weight times frequency over each document's flagged words, exactly.
class Tally {
 public:
  /// `corpus` names documents in errors, and must outlive the tally; without one they go by number.
  explicit Tally(const Profile& profile, const Corpus* corpus = nullptr);

  /// Takes the corpus's blocks in order, each once, with its hits in any order; nearly ascending is fastest.
  /// Throws InputError for a score past 64 bits, and CheckError for a hit outside the block.
  void add(const WordBlock& block, std::span<const std::uint32_t> hits);
  /// The scores of the documents that have ended since the last call.
  [[nodiscard]] std::vector<std::uint64_t> take_scores();

 private:
  struct Slot {
    std::uint32_t id;
    std::uint32_t entry;  ///< Into `weights_`.
  };

  [[nodiscard]] std::size_t slot_of(std::uint32_t id) const;
  [[noreturn]] void overflow(std::size_t score_index) const;

  const Corpus* corpus_;
  unsigned slot_bits_;
  std::vector<Slot> slots_;
  std::vector<std::uint64_t> sieve_;  ///< A bit for each id, by a hash that the Bloom filter does not use.
  std::vector<std::uint64_t> weights_;
  std::vector<std::uint64_t> scores_{0};  ///< The last one is of the document that has not ended yet.
  std::size_t taken_ = 0;
};

/// Streams CSV with the columns `doc,position,flag` and a row for each word. The file appears only on commit().
class FlagWriter {
 public:
  /// `corpus` names the documents, and must outlive the writer.
  FlagWriter(const std::filesystem::path& path, const Corpus& corpus);
  FlagWriter(const FlagWriter&) = delete;
  FlagWriter& operator=(const FlagWriter&) = delete;
  ~FlagWriter();

  /// As Tally::add.
  void add(const WordBlock& block, std::span<const std::uint32_t> hits);
  void commit();

 private:
  class Rows;
  std::unique_ptr<Rows> rows_;
};

/// The indices of the `count` highest scores, best first. Of equal scores, the earlier document comes first.
[[nodiscard]] std::vector<std::size_t> top_documents(std::span<const std::uint64_t> scores, std::size_t count);

}  // namespace starling
