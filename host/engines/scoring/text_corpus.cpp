#include <algorithm>
#include <optional>

#include "host/engines/scoring/file_corpora.hpp"
#include "host/engines/scoring/words.hpp"
#include "host/formats/line_reader.hpp"

namespace starling::scoring {
namespace {

namespace fs = std::filesystem;
using formats::LineReader;

/// Cuts blocks from text that arrives a piece at a time.
class TextCorpus : public Corpus {
 public:
  explicit TextCorpus(Tokenizer tokenizer) : tokenizer_(std::move(tokenizer)) {}

  bool read(WordBlock& block, std::size_t max_words) final {
    const std::size_t room = start_block(block, max_words);
    block.storage.clear();
    do {
      const auto taken = unread_.first(std::min(unread_.size(), room - block.storage.size()));
      block.storage.insert(block.storage.end(), taken.begin(), taken.end());
      unread_ = unread_.subspan(taken.size());
      if (!unread_.empty()) break;
      if (std::exchange(document_ends_, false)) block.document_ends.push_back(block.storage.size());
    } while (advance());
    block.words = block.storage;
    return has_content(block);
  }

 protected:
  /// Calls tokenize(), end_document() or both. False once nothing is left.
  virtual bool advance() = 0;

  void tokenize(const LineReader& lines, LineReader::Piece piece) {
    try {
      unread_ = tokenizer_.tokenize(piece.text, piece.ends_line);
    } catch (const InputError& error) {
      lines.fail(error.what());
    }
  }

  void end_document() { document_ends_ = true; }

 private:
  Tokenizer tokenizer_;
  std::span<const Word> unread_;
  bool document_ends_ = false;
};

class LineCorpus final : public TextCorpus {
 public:
  LineCorpus(const fs::path& path, Tokenizer tokenizer)
      : TextCorpus(std::move(tokenizer)), lines_(path, LineReader::LoneCr::ends_line) {}

  [[nodiscard]] double progress() const override { return lines_.progress(); }

 private:
  bool advance() override {
    LineReader::Piece piece;
    if (!lines_.next_piece(piece)) return false;
    tokenize(lines_, piece);
    if (piece.ends_line) end_document();
    return true;
  }

  LineReader lines_;
};

/// Adds the files under `folder` to `names`, each behind `prefix`. `ancestors` shows a link that leads in a circle.
void list_files(const fs::path& folder, const std::string& prefix, std::vector<fs::path> ancestors,
                std::vector<std::string>& names) {
  const fs::path real = fs::canonical(folder);
  if (std::find(ancestors.begin(), ancestors.end(), real) != ancestors.end()) return;
  ancestors.push_back(real);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.')) continue;
    if (entry.is_directory()) {
      list_files(entry.path(), prefix + name + '/', ancestors, names);
    } else if (entry.is_regular_file()) {
      names.push_back(prefix + name);
    } else {
      throw InputError(entry.path().string() + ": is a broken link, a pipe or a device, not a document");
    }
  }
}

class FolderCorpus final : public TextCorpus {
 public:
  FolderCorpus(fs::path folder, Tokenizer tokenizer) : TextCorpus(std::move(tokenizer)), folder_(std::move(folder)) {
    try {
      list_files(folder_, "", {}, names_);
    } catch (const fs::filesystem_error& error) {
      const fs::path& place = error.path1().empty() ? folder_ : error.path1();
      throw InputError(fmt::format("{}: cannot open: {}", place.string(), error.code().message()));
    }
    std::sort(names_.begin(), names_.end());
  }

  [[nodiscard]] std::string document_name(std::size_t index) const override { return names_.at(index); }

  [[nodiscard]] double progress() const override {
    if (names_.empty()) return 1;
    return (static_cast<double>(ended_) + (lines_ ? lines_->progress() : 0)) / static_cast<double>(names_.size());
  }

 private:
  bool advance() override {
    if (ended_ == names_.size()) return false;
    if (!lines_) lines_.emplace(folder_ / names_[ended_], LineReader::LoneCr::ends_line);
    if (LineReader::Piece piece; lines_->next_piece(piece)) {
      tokenize(*lines_, piece);
    } else {
      lines_.reset();
      ++ended_;
      end_document();
    }
    return true;
  }

  fs::path folder_;
  std::vector<std::string> names_;
  std::size_t ended_ = 0;
  std::optional<LineReader> lines_;
};

}  // namespace

std::unique_ptr<Corpus> open_text_corpus(const fs::path& path, Tokenizer tokenizer) {
  if (std::error_code unreadable; path != "-" && fs::is_directory(path, unreadable)) {
    return std::make_unique<FolderCorpus>(path, std::move(tokenizer));
  }
  return std::make_unique<LineCorpus>(path, std::move(tokenizer));
}

}  // namespace starling::scoring
