// A Report as aligned text.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "host/report/report.hpp"

namespace starling::report {
namespace {

constexpr std::string_view kUnknown = "-";
constexpr std::string_view kGap = "  ";

/// Keeps a file's name from moving the cursor or breaking a row.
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

/// Terminal columns, as the padding that fmt adds reveals them.
std::size_t width_of(std::string_view text) {
  const std::size_t roomy = 2 * text.size() + 1;
  return roomy - (fmt::formatted_size("{:<{}}", text, roomy) - text.size());
}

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
std::string show_value(const Value& value) {
  return std::visit([](const auto& held) { return show(held); }, value.data);
}

/// Collects the lines of one group's entries.
class BlockWriter {
 public:
  static std::string render(const Group& group, const std::string& indent) {
    BlockWriter block(group, group.label.empty() ? indent : indent + std::string(kGap));
    for (const auto& entry : group.entries) std::visit(block, entry);
    if (block.text_.empty() || group.label.empty()) return block.text_;
    return indent + printable(group.label) + '\n' + block.text_;
  }

  void operator()(const Field& field) {
    if (field.label.empty()) return;
    const std::string value = show_value(field.value);
    add_line(fmt::format("{:<{}}{}{} {}", printable(field.label), label_width_, kGap, value,
                         value == kUnknown ? "" : field.unit));
  }

  void operator()(const Array&) {}
  void operator()(const Note& note) { add_line(printable(note.text)); }

  void operator()(const Group& group) {
    if (!group.label.empty()) text_ += render(group, indent_);
  }

  void operator()(const Table& table) {
    std::vector<std::string> lines(table.rows.size() + 1);
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      if (!table.columns[i].label.empty()) append_column(table, i, lines);
    }
    if (lines.front().empty()) return;
    if (!table.label.empty()) add_line(printable(table.label));
    for (const std::string& line : lines) add_line(table.label.empty() ? line : std::string(kGap) + line);
  }

 private:
  BlockWriter(const Group& group, std::string indent) : indent_(std::move(indent)) {
    for (const auto& entry : group.entries) {
      const auto* field = std::get_if<Field>(&entry);
      if (field != nullptr) label_width_ = std::max(label_width_, width_of(printable(field->label)));
    }
  }

  static void append_column(const Table& table, std::size_t index, std::vector<std::string>& lines) {
    const Column& column = table.columns[index];
    std::vector cells{
        printable(column.unit.empty() ? column.label : fmt::format("{} ({})", column.label, column.unit))};
    bool has_text = false;
    for (const auto& row : table.rows) {
      cells.push_back(show_value(row[index]));
      has_text = has_text || std::holds_alternative<std::string>(row[index].data);
    }
    std::size_t width = 0;
    for (const std::string& cell : cells) width = std::max(width, width_of(cell));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      lines[i] += fmt::format(fmt::runtime(has_text ? "{:<{}}{}" : "{:>{}}{}"), cells[i], width, kGap);
    }
  }

  void add_line(std::string_view line) {
    text_.append(indent_).append(line.substr(0, line.find_last_not_of(' ') + 1)).append("\n");
  }

  std::string indent_;
  std::size_t label_width_ = 0;
  std::string text_;
};

}  // namespace

void write_text(const Report& report, std::ostream& out) {
  bool is_first = true;
  for (const Group& section : report.sections()) {
    const std::string text = BlockWriter::render(section, "");
    if (!text.empty()) out << (std::exchange(is_first, false) ? "" : "\n") << text;
  }
}

}  // namespace starling::report
