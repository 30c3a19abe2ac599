#pragma once

#include <filesystem>
#include <optional>

#include "host/engines/scoring/tokenizer.hpp"
#include "starling/corpus.hpp"

namespace starling::scoring {

struct ProfileFile {
  Profile profile;
  bool has_ids = false;                ///< Its columns are `word_id,weight`.
  std::optional<Tokenizer> tokenizer;  ///< Present for `term,weight`; it knows the terms' ids.
};

/// An empty file has neither ids nor terms. `prefer_ids` decides for a table that has both columns.
ProfileFile read_profile(const std::filesystem::path& path, bool prefer_ids);

}  // namespace starling::scoring
