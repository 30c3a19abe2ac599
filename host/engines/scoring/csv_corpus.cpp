#include <algorithm>

#include "host/engines/scoring/file_corpora.hpp"
#include "host/engines/scoring/words.hpp"
#include "host/formats/table_reader.hpp"
#include "starling/workload.hpp"

namespace starling::scoring {
namespace {

bool read_header(formats::TableReader& table) {
  return table.read_header({{"doc", "word_id", "frequency"}}).has_value();
}

class CsvCorpus final : public Corpus {
 public:
  explicit CsvCorpus(const std::filesystem::path& path) : table_(path) {
    if (!read_header(table_)) return;
    doc_column_ = table_.column("doc");
    id_column_ = table_.column("word_id");
    frequency_column_ = table_.column("frequency");
    has_row_ = table_.next_row();
  }

  bool read(WordBlock& block, std::size_t max_words) override {
    const std::size_t room = start_block(block, max_words);
    block.storage.clear();
    while (has_row_) {
      advance_to_document(block);
      if (block.storage.size() == room) break;
      add_word(block);
      has_row_ = table_.next_row();
      if (!has_row_) block.document_ends.push_back(block.storage.size());
    }
    block.words = block.storage;
    return has_content(block);
  }

  [[nodiscard]] double progress() const override { return table_.progress(); }

 private:
  void advance_to_document(WordBlock& block) {
    const std::uint64_t document = table_.whole_number(doc_column_, kMaxDocuments - 1);
    if (document == document_) return;
    if (document < document_) {
      table_.fail(doc_column_,
                  fmt::format("document {} comes after document {}; sort the rows by doc", document, document_));
    }
    block.document_ends.insert(block.document_ends.end(), document - document_, block.storage.size());
    document_ = document;
  }

  void add_word(WordBlock& block) const {
    const std::uint64_t id = table_.whole_number(id_column_, kWordIds - 1);
    const std::uint64_t frequency = table_.whole_number(frequency_column_);
    if (frequency > kMaxFrequency) {
      block.excess.push_back({static_cast<std::uint32_t>(block.storage.size()), frequency - kMaxFrequency});
    }
    block.storage.push_back(make_word(id, std::min<std::uint64_t>(frequency, kMaxFrequency)));
  }

  formats::TableReader table_;
  std::size_t doc_column_ = 0;
  std::size_t id_column_ = 0;
  std::size_t frequency_column_ = 0;
  bool has_row_ = false;
  std::uint64_t document_ = 0;
};

}  // namespace

std::unique_ptr<Corpus> open_csv_corpus(const std::filesystem::path& path) { return std::make_unique<CsvCorpus>(path); }

bool is_csv_corpus(const std::filesystem::path& path) {
  try {
    formats::TableReader table(path);
    return read_header(table);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace starling::scoring
