// A Report as aligned text.
#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "host/report/report.hpp"
#include "host/report/show.hpp"

namespace starling::report {
namespace {

constexpr std::string_view kGap = "  ";

/// Terminal columns, as the padding that fmt adds reveals them.
std::size_t width_of(std::string_view text) {
  const std::size_t roomy = 2 * text.size() + 1;
  return roomy - (fmt::formatted_size("{:<{}}", text, roomy) - text.size());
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
    add_line(
        fmt::format("{:<{}}{}{}", printable(field.label), label_width_, kGap, show_quantity(field.value, field.unit)));
  }

  void operator()(const Array&) {}
  void operator()(const Chart&) {}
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
    std::vector cells{show_heading(table.columns[index])};
    for (const auto& row : table.rows) cells.push_back(show_value(row[index]));
    const bool has_text = holds_text(table, index);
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
