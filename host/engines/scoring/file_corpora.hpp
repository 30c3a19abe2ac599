// The readers that open_workload() chooses from.
#pragma once

#include <filesystem>
#include <memory>

#include "host/engines/scoring/tokenizer.hpp"
#include "starling/corpus.hpp"

namespace starling::scoring {

/// A table with the columns `doc,word_id,frequency`.
std::unique_ptr<Corpus> open_csv_corpus(const std::filesystem::path& path);
/// Whether a file has the header of such a table.
bool is_csv_corpus(const std::filesystem::path& path);

std::unique_ptr<Corpus> open_npy_corpus(const std::filesystem::path& words, const std::filesystem::path& lengths);

/// A folder with a document in each file, or a file with a document on each line.
std::unique_ptr<Corpus> open_text_corpus(const std::filesystem::path& path, Tokenizer tokenizer);

}  // namespace starling::scoring
