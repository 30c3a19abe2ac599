// CSV's quoting rules, in both directions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace starling::formats {

/// Users' text as one CSV cell: quoted where needed, and behind a `'` if a spreadsheet would run it as a formula.
[[nodiscard]] std::string csv_cell(std::string_view text);

/// Replaces `cells` with those of one row, unquoted. False if a quote is out of place.
[[nodiscard]] bool parse_csv_row(std::string_view row, char separator, std::vector<std::string>& cells);

}  // namespace starling::formats
