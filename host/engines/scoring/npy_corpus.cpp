#include <fmt/format.h>

#include <algorithm>

#include "host/engines/scoring/file_corpora.hpp"
#include "host/engines/scoring/sized_corpus.hpp"
#include "host/formats/npy.hpp"

namespace starling::scoring {
namespace {

using formats::NpyReader;

constexpr std::uint64_t kChunk = 4096;

NpyReader open_integers(const std::filesystem::path& path, std::string_view what) {
  NpyReader reader(path);
  const auto& shape = reader.header().shape;
  if (std::count_if(shape.begin(), shape.end(), [](std::uint64_t size) { return size != 1; }) > 1) {
    reader.fail(fmt::format("{} must have one dimension, not the shape ({})", what, fmt::join(shape, ", ")));
  }
  // numpy.array([]) is an array of floats.
  if (!reader.header().is_integer() && reader.remaining() > 0) reader.fail(fmt::format("{} must be integers", what));
  return reader;
}

/// Streams the lengths, and checks that they add up to the number of words.
class Lengths {
 public:
  Lengths(const std::filesystem::path& path, std::uint64_t words)
      : reader_(open_integers(path, "lengths")), words_(words) {
    check_sum();
  }

  [[nodiscard]] std::uint64_t count() const { return reader_.header().elements(); }

  std::uint64_t next() {
    if (used_ == chunk_.size()) {
      chunk_.resize(std::min(kChunk, reader_.remaining()));
      reader_.read_whole_numbers(chunk_, UINT32_MAX);
      for (const std::uint64_t length : chunk_) sum_ += length;
      check_sum();
      used_ = 0;
    }
    return chunk_[used_++];
  }

 private:
  void check_sum() const {
    const bool is_complete = reader_.remaining() == 0;
    if (is_complete ? sum_ == words_ : sum_ <= words_) return;
    reader_.fail(fmt::format("the lengths add up to {}{} words, but the array of words has {}",
                             is_complete ? "" : "at least ", sum_, words_));
  }

  NpyReader reader_;
  std::uint64_t words_;
  std::uint64_t sum_ = 0;
  std::vector<std::uint64_t> chunk_;
  std::size_t used_ = 0;
};

class NpyCorpus final : public SizedCorpus {
 public:
  NpyCorpus(NpyReader words, Lengths lengths)
      : SizedCorpus(lengths.count()), words_(std::move(words)), lengths_(std::move(lengths)) {}

 private:
  std::uint64_t next_length() override { return lengths_.next(); }

  std::span<const Word> next_words(std::size_t count, std::vector<Word>& storage) override {
    storage.resize(count);
    if (words_.header().item_bytes == sizeof(Word)) {  // Signed or not: a word is a pattern of bits.
      words_.read(std::as_writable_bytes(std::span(storage)));
      return storage;
    }
    for (std::size_t done = 0; done < count; done += wide_.size()) {
      wide_.resize(std::min<std::uint64_t>(kChunk, count - done));
      words_.read_whole_numbers(wide_, UINT32_MAX);
      std::copy(wide_.begin(), wide_.end(), &storage[done]);
    }
    return storage;
  }

  NpyReader words_;
  Lengths lengths_;
  std::vector<std::uint64_t> wide_;
};

}  // namespace

std::unique_ptr<Corpus> open_npy_corpus(const std::filesystem::path& words, const std::filesystem::path& lengths) {
  NpyReader reader = open_integers(words, "words");
  const std::uint64_t total = reader.remaining();
  if (std::error_code unreadable; lengths != "-" && std::filesystem::is_regular_file(lengths, unreadable)) {
    // A first pass refuses a wrong sum before the long job, not after it.
    Lengths trial(lengths, total);
    for (std::uint64_t i = 0; i < trial.count(); ++i) trial.next();
  }
  return std::make_unique<NpyCorpus>(std::move(reader), Lengths(lengths, total));
}

}  // namespace starling::scoring
