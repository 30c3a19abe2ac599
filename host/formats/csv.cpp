#include "host/formats/csv.hpp"

#include <csv.h>

#include <memory>

namespace starling::formats {

std::string csv_cell(std::string_view text) {
  const bool is_formula = text.substr(0, 1).find_first_of("=+-@\t\r") == 0;
  std::string plain = is_formula ? "'" : "";
  plain += text;
  if (plain.find_first_of(",;\t\"\r\n") == std::string::npos && !plain.starts_with(' ') && !plain.ends_with(' ')) {
    return plain;
  }
  std::string quoted(csv_write(nullptr, 0, plain.data(), plain.size()), '\0');
  csv_write(quoted.data(), quoted.size(), plain.data(), plain.size());
  return quoted;
}

bool parse_csv_row(std::string_view row, char separator, std::vector<std::string>& cells) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, row.size() + 1);  // libcsv grows its buffer linearly; this makes one step enough.
  const auto on_cell = [](void* text, std::size_t size, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(static_cast<const char*>(text), size);
  };
  cells.clear();
  return csv_parse(&parser, row.data(), row.size(), on_cell, nullptr, &cells) == row.size() &&
         csv_fini(&parser, on_cell, nullptr, &cells) == 0;
}

}  // namespace starling::formats
