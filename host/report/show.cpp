#include "host/report/show.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace starling::report {
namespace {

std::string show(std::monostate) { return std::string(kUnknown); }
std::string show(bool truth) { return truth ? "yes" : "no"; }
std::string show(const std::string& text) { return printable(text); }
std::string show(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }
std::string show(std::int64_t number) {
  const auto bits = static_cast<std::uint64_t>(number);
  return number < 0 ? show(-bits).insert(0, 1, '-') : show(bits);
}
std::string show(double number) {
  if (!std::isfinite(number)) return std::string(kUnknown);
  const bool is_whole = std::abs(number) >= 1000 && std::abs(number) < 1e15;
  return is_whole ? show(static_cast<std::int64_t>(std::llround(number))) : fmt::format("{:.4g}", number);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (const unsigned char c : text) {
    if (c < ' ' || c == 0x7f) {
      result += fmt::format("\\x{:02x}", c);
    } else {
      result += static_cast<char>(c);
    }
  }
  return result;
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    if (std::string_view("&<>\"'").find(c) != std::string_view::npos) {
      result += fmt::format("&#{};", static_cast<int>(c));
    } else {
      result += c;
    }
  }
  return result;
}

std::string show_value(const Value& value) {
  return std::visit([](const auto& held) { return show(held); }, value.data);
}

std::string show_quantity(const Value& value, std::string_view unit) {
  const std::string shown = show_value(value);
  return shown == kUnknown || unit.empty() ? shown : fmt::format("{} {}", shown, printable(unit));
}

std::string show_heading(const Column& column) {
  return printable(column.unit.empty() ? column.label : fmt::format("{} ({})", column.label, column.unit));
}

bool holds_text(const Table& table, std::size_t column) {
  return std::ranges::any_of(table.rows,
                             [&](const auto& row) { return std::holds_alternative<std::string>(row[column].data); });
}

}  // namespace starling::report
