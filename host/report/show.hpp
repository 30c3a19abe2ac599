// Values as people read them, in text and in HTML alike.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "host/report/report.hpp"

namespace starling::report {

inline constexpr std::string_view kUnknown = "-";

/// Keeps a file's name from moving the cursor or breaking a row.
[[nodiscard]] std::string printable(std::string_view text);
/// Printable, and safe inside an HTML or SVG element or a quoted attribute.
[[nodiscard]] std::string escaped(std::string_view text);

[[nodiscard]] std::string show_value(const Value& value);
/// The value and its unit.
[[nodiscard]] std::string show_quantity(const Value& value, std::string_view unit);
[[nodiscard]] std::string show_heading(const Column& column);

/// Such a column is aligned left, and any other right.
[[nodiscard]] bool holds_text(const Table& table, std::size_t column);

}  // namespace starling::report
