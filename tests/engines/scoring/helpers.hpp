// The CPU path from a corpus to its scores, and the files of known answers.
#pragma once

#include <string>
#include <vector>

#include "host/formats/table_reader.hpp"
#include "starling/scoring.hpp"
#include "starling/workload.hpp"
#include "tests/formats/checks.hpp"
#include "tests/support/files.hpp"

namespace starling::test {

using Scores = std::vector<std::uint64_t>;
using Documents = std::vector<std::vector<Word>>;

inline Scores cpu_scores(const Workload& workload, std::size_t block_words = 1000, FlagWriter* flags = nullptr) {
  const BloomFilter filter(workload.profile);
  Tally tally(workload.profile, workload.corpus.get());
  std::vector<std::uint32_t> hits;
  for (WordBlock block; workload.corpus->read(block, block_words);) {
    filter.scan(block.words, hits);
    tally.add(block, hits);
    if (flags != nullptr) flags->add(block, hits);
  }
  return tally.take_scores();
}

/// Also checks what every corpus promises: full blocks until the last, and no word outside a document.
inline Documents documents_of(Corpus& corpus, std::size_t block_words = 1000) {
  Documents documents(1);
  bool was_full = true;
  for (WordBlock block; corpus.read(block, block_words);) {
    EXPECT_TRUE(was_full);
    EXPECT_LE(block.words.size(), block_words);
    was_full = block.words.size() == block_words;
    auto next = block.words.begin();
    for (const std::uint32_t end : block.document_ends) {
      documents.back().insert(documents.back().end(), next, block.words.begin() + end);
      documents.emplace_back();
      next = block.words.begin() + end;
    }
    documents.back().insert(documents.back().end(), next, block.words.end());
  }
  EXPECT_TRUE(documents.back().empty());
  EXPECT_EQ(corpus.progress(), 1);
  documents.pop_back();
  return documents;
}

/// The cells of a table under tests/data, in the order of `columns`.
inline std::vector<std::vector<std::string>> known_answers(std::string_view file,
                                                           const formats::TableReader::Layout& columns) {
  formats::TableReader table(data_path(file));
  table.read_header({columns});
  std::vector<std::vector<std::string>> rows;
  while (table.next_row()) {
    rows.emplace_back();
    for (const std::string_view name : columns) rows.back().emplace_back(table.text(table.column(name)));
  }
  return rows;
}

/// Decimal, or hexadecimal behind "0x".
inline std::uint64_t to_number(const std::string& text) { return std::stoull(text, nullptr, 0); }

}  // namespace starling::test
