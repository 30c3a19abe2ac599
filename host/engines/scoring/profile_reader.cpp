#include "host/engines/scoring/profile_reader.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "host/formats/quote.hpp"
#include "host/formats/table_reader.hpp"
#include "starling/error.hpp"

namespace starling::scoring {
namespace {

std::uint32_t read_id(const formats::TableReader& table, std::size_t column, std::optional<Tokenizer>& tokenizer) {
  if (!tokenizer) return table.whole_number(column, kWordIds - 1);
  try {
    return tokenizer->id_of_term(table.text(column));
  } catch (const InputError& error) {
    table.fail(column, error.what());
  }
}

}  // namespace

ProfileFile read_profile(const std::filesystem::path& path, bool prefer_ids) {
  std::vector<formats::TableReader::Layout> layouts = {{"term", "weight"}, {"word_id", "weight"}};
  if (prefer_ids) std::swap(layouts[0], layouts[1]);
  formats::TableReader table(path);
  ProfileFile file;
  const auto layout = table.read_header(layouts);
  if (!layout) return file;
  const std::string_view key = layouts[*layout][0];
  file.has_ids = key == "word_id";
  if (!file.has_ids) file.tokenizer.emplace();

  struct FirstUse {
    std::uint64_t weight;
    std::uint64_t line;
  };
  std::unordered_map<std::uint32_t, FirstUse> seen;
  const std::size_t key_column = table.column(key);
  const std::size_t weight_column = table.column("weight");
  while (table.next_row()) {
    const std::uint32_t id = read_id(table, key_column, file.tokenizer);
    const std::uint64_t weight = table.whole_number(weight_column);
    const auto [first, is_new] = seen.try_emplace(id, FirstUse{weight, table.line_number()});
    if (is_new) file.profile.push_back({id, weight});
    if (first->second.weight != weight) {
      table.fail(key_column,
                 fmt::format("{} has the weight {} here and {} on line {}{}; keep one",
                             formats::quote(table.text(key_column)), weight, first->second.weight, first->second.line,
                             file.has_ids ? "" : " (case and letter forms are folded)"));
    }
  }
  return file;
}

}  // namespace starling::scoring
