// A matrix as a table of numbers. A wrong guess about a row or a mark would change the product without a trace, so
// whatever could be read two ways is an error.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "host/formats/matrix_file.hpp"
#include "host/formats/matrix_numbers.hpp"
#include "host/formats/quote.hpp"
#include "host/formats/table_reader.hpp"

namespace starling::formats {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// A number, or what someone may have meant as one, such as "1,5", "$3", "NA" or "#DIV/0!".
bool looks_like_value(std::string_view cell) {
  constexpr std::array<std::string_view, 8> kWords = {"nan", "inf", "infinity", "na", "n/a", "#n/a", "null", "none"};
  if (std::ranges::count(kWords, lower_case(cell.substr(cell.find_first_of("+-") == 0 ? 1 : 0))) > 0) return true;
  if (cell.starts_with('#')) return cell.ends_with('!') || cell.ends_with('?');
  const std::size_t first_digit = cell.find_first_of(kDigits);
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
  const auto is_other_letter = [&](char c) { return is_letter(c) && c != 'e' && c != 'E'; };
  return first_digit != std::string_view::npos && !cell.starts_with('%') &&
         std::ranges::none_of(cell.substr(0, first_digit), is_letter) &&
         std::ranges::count_if(cell, is_other_letter) < 3;
}

bool is_comment(std::string_view first_cell) { return first_cell == "#" || first_cell.starts_with("# "); }

/// Whether points and commas are decimal marks. "1,234" alone does not say, nor does "1.234" among semicolons.
class DecimalMarks {
 public:
  /// The cell with a decimal point. The view lasts until the next call.
  std::string_view read(const TableReader& table, std::size_t column, std::string_view cell) {
    const std::size_t at = cell.find_first_of(".,");
    if (at == std::string_view::npos) return cell;
    if (mark_ != '\0' && mark_ != cell[at]) table.fail(column, "the file has both points and commas in its numbers");
    mark_ = cell[at];
    if (!is_settled_) {
      const std::string_view whole = cell.substr(0, at).substr(cell.find_first_of("+-") == 0 ? 1 : 0);
      const bool may_group = !whole.empty() && whole.size() <= 3 && whole[0] != '0' && cell.size() == at + 4 &&
                             cell.find_first_not_of(kDigits, at + 1) == std::string_view::npos;
      is_settled_ = !may_group || (mark_ == '.' && table.separator() != ';');
      if (doubt_.empty()) doubt_ = fmt::format("line {}, column {}: {}", table.line_number(), column + 1, quote(cell));
    }
    if (mark_ == '.') return cell;
    with_point_ = cell;
    with_point_[at] = '.';
    return cell.find_first_of(".,", at + 1) == std::string_view::npos ? with_point_ : cell;
  }

  void finish(const TableReader& table) const {
    if (is_settled_ || doubt_.empty()) return;
    throw InputError(
        fmt::format("{}: {} may have decimals or a thousands separator; save the file with commas between "
                    "cells and points before decimals",
                    table.name(), doubt_));
  }

 private:
  char mark_ = '\0';
  bool is_settled_ = false;
  std::string doubt_;
  std::string with_point_;
};

class CsvMatrixReader {
 public:
  explicit CsvMatrixReader(const std::filesystem::path& path) : table_(path) {}

  Matrix read() {
    if (!table_.find_row([this](const TableReader&) { return starts_data(); })) {
      throw InputError(fmt::format("{}: there is no row of numbers", table_.name()));
    }
    const std::size_t width = cells_.size();
    const std::uint64_t first_line = table_.line_number();
    // The table may stand a few columns in, and under a header its rows may have labels.
    const std::size_t margin = std::ranges::find_if_not(cells_, &std::string_view::empty) - cells_.begin();
    const bool has_labels =
        header_width_ == width && (header_margin_ == margin + 1 || !looks_like_value(cells_[margin]));
    if (has_numbered_header_ && !has_labels)
      table_.fail(0, "the row above may be numbers or the header that pandas writes");
    const bool starts_by_counting = header_width_ != width && width >= 3 && counts_from(0);
    std::size_t rows = 0;
    do {
      split();
      if (is_comment(cells_.front())) continue;
      if (cells_.size() != width) {
        table_.fail(std::min(cells_.size(), width),
                    fmt::format("the row has {} cells, and that on line {} has {}", cells_.size(), first_line, width));
      }
      add_row(margin, margin + (has_labels ? 1 : 0), has_labels && header_margin_ != margin + 1);
      ++rows;
    } while (table_.next_row());

    marks_.finish(table_);
    if (starts_by_counting && numbers_.type() == Element::float64) {
      throw InputError(
          fmt::format("{}: line {} may be numbers or the header that pandas writes; remove it, or start it with 0.0",
                      table_.name(), first_line));
    }
    if (const std::string fault = numbers_.find_fault(); !fault.empty()) throw InputError(table_.name() + ": " + fault);
    return numbers_.to_matrix(rows, numbers_.size() / rows, Matrix::Order::row_major);
  }

 private:
  /// numpy.savetxt puts spaces between numbers, which the table takes for one cell.
  void split() {
    if (table_.size() == 1 && is_spaced_) return split_words(table_.text(0), cells_);
    cells_.resize(table_.size());
    for (std::size_t column = 0; column < cells_.size(); ++column) cells_[column] = table_.text(column);
  }

  bool starts_data() {
    is_spaced_ = table_.size() == 1;
    split();
    if (cells_.front().starts_with("%%")) table_.fail(0, "a pipe can hold only CSV, unless its name has an extension");
    if (is_comment(cells_.front())) return false;
    const std::size_t margin = std::ranges::find_if_not(cells_, &std::string_view::empty) - cells_.begin();
    const bool mostly_values = 2 * std::ranges::count_if(cells_, looks_like_value) >= std::ssize(cells_) && !is_spaced_;
    const bool is_numbered = margin == 1 && counts_from(1) && header_width_ != cells_.size();
    if ((looks_like_value(cells_[margin]) || mostly_values) && !is_numbered) return true;
    has_numbered_header_ = is_numbered;
    header_width_ = is_spaced_ ? 0 : cells_.size();
    header_margin_ = margin;
    return false;
  }

  /// Whether the cells from `first` on are 0, 1, 2 and so on, as pandas names columns.
  [[nodiscard]] bool counts_from(std::size_t first) const {
    for (std::size_t column = first; column < cells_.size(); ++column) {
      if (cells_[column] != std::to_string(column - first)) return false;
    }
    return true;
  }

  void add_row(std::size_t margin, std::size_t first, bool has_text_label) {
    for (std::size_t column = 0; column < margin; ++column) {
      if (!cells_[column].empty()) table_.fail(column, "the first row of numbers has nothing in this column");
    }
    if (has_text_label && looks_like_value(cells_[margin])) {
      table_.fail(margin, "this is a number, and the first row of numbers has text in this column");
    }
    for (std::size_t column = first; column < cells_.size(); ++column) {
      const std::string fault = numbers_.add(marks_.read(table_, column, cells_[column]));
      if (!fault.empty()) table_.fail(column, fault);
    }
  }

  TableReader table_;
  std::vector<std::string_view> cells_;
  NumberList numbers_;
  DecimalMarks marks_;
  bool is_spaced_ = false;
  bool has_numbered_header_ = false;
  std::size_t header_width_ = 0;  ///< Of the last row above the numbers.
  std::size_t header_margin_ = 0;
};

}  // namespace

Matrix read_csv_matrix(const std::filesystem::path& path) { return CsvMatrixReader(path).read(); }

}  // namespace starling::formats
