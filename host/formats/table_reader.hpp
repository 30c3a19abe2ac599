// The reader of every CSV-like file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/formats/line_reader.hpp"

namespace starling::formats {

/// Streams rows of cells that commas, semicolons or tabs separate. Cells lose their quotes and padding; empty rows
/// are skipped. Start with read_header() or, for a table without one, find_row(). Columns count from 0.
class TableReader {
 public:
  /// Column names. A header may differ from them in case, spaces, hyphens and underscores.
  using Layout = std::vector<std::string_view>;

  static constexpr std::size_t kMaxTitleRows = 100;
  static constexpr std::size_t kMaxRowBytes = std::size_t{16} << 20;

  /// "-" is standard input.
  explicit TableReader(const std::filesystem::path& path);

  /// Skips title rows up to a header with all the columns of one of `layouts`, and returns that layout's index.
  /// Nothing if the file is empty; an error if it has no such header. A row wider than the header is then an error.
  std::optional<std::size_t> read_header(const std::vector<Layout>& layouts);
  /// Where the header has `name`, which must be in the layout that was found.
  [[nodiscard]] std::size_t column(std::string_view name) const;

  /// Skips title rows up to one that `accept` takes under some separator, which then holds for the whole file.
  /// That row becomes the current one. False if there is none.
  bool find_row(const std::function<bool(const TableReader&)>& accept);

  /// False at the end.
  bool next_row();

  /// The current row's cells, without the empty ones at its end.
  [[nodiscard]] std::size_t size() const { return cells_.size(); }
  /// Empty past the end of the row. The view lasts until the next row is read.
  [[nodiscard]] std::string_view text(std::size_t column) const {
    return column < cells_.size() ? cells_[column].text : std::string_view();
  }
  /// A cell as a number from 0 to `max`. "+7", "7.0" and "7e2" pass; "7.000", which may be 7000, does not.
  [[nodiscard]] std::uint64_t whole_number(std::size_t column,
                                           std::uint64_t max = std::numeric_limits<std::uint64_t>::max()) const {
    if (column < cells_.size() && cells_[column].number != kNotPlain && cells_[column].number <= max) {
      return cells_[column].number;
    }
    return parse_whole_number(column, max);
  }

  /// Throws an InputError that names the file, the current row's line, the column and `cause`.
  [[noreturn]] void fail(std::size_t column, std::string_view cause) const;

  /// The line on which the current row starts, from 1.
  [[nodiscard]] std::uint64_t line_number() const { return row_line_; }
  [[nodiscard]] const std::string& name() const { return lines_.name(); }
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] double progress() const { return lines_.progress(); }

 private:
  static constexpr std::uint64_t kNotPlain = std::numeric_limits<std::uint64_t>::max();

  struct Cell {
    std::string_view text;
    std::uint64_t number = kNotPlain;  ///< Known if the cell is nothing but a few digits.
  };

  bool read_line();
  bool split();
  bool split_unquoted();
  bool split_quoted();
  void extend_to_closing_quote();
  [[nodiscard]] std::uint64_t parse_whole_number(std::size_t column, std::uint64_t max) const;

  LineReader lines_;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::string_view row_;
  std::uint64_t row_line_ = 0;
  std::vector<Cell> cells_;
  std::string long_row_;               ///< Backs `row_` when quotes hold line breaks.
  std::vector<std::string> unquoted_;  ///< Backs `cells_` in a row with quotes.
  std::string first_row_;
};

}  // namespace starling::formats
