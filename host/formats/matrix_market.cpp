// NIST's Matrix Market exchange format. A sparse matrix is read into a dense one.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "host/formats/line_reader.hpp"
#include "host/formats/matrix_file.hpp"
#include "host/formats/matrix_numbers.hpp"
#include "host/formats/quote.hpp"

namespace starling::formats {
namespace {

class MarketReader {
 public:
  explicit MarketReader(const std::filesystem::path& path) : lines_(path, LineReader::LoneCr::ends_line) {}

  Matrix read() {
    read_banner();
    read_sizes();
    for (std::size_t entry = 0; entry < entries_; ++entry) {
      if (!next_line()) lines_.fail(fmt::format("the file is truncated: it has {} of {} entries", entry, entries_));
      read_entry();
    }
    if (next_line()) lines_.fail(fmt::format("there are more than the {} entries that the file promises", entries_));
    if (const std::string fault = values_.find_fault(); !fault.empty()) throw InputError(lines_.name() + ": " + fault);
    if (!is_sparse_ && mirror_ == 0) return values_.to_matrix(rows_, columns_, Matrix::Order::column_major);
    return values_.type() == Element::int64 ? scatter<std::int64_t>() : scatter<double>();
  }

 private:
  bool next_line(bool skips_comments = true) {
    for (std::string_view line; lines_.next(line);) {
      split_words(line, words_);
      if (!words_.empty() && !(skips_comments && words_[0].starts_with('%'))) return true;
    }
    return false;
  }

  void expect_words(std::size_t count, std::string_view which) const {
    if (words_.size() != count)
      lines_.fail(fmt::format("the line has {} words, and should be {}", words_.size(), which));
  }

  std::string keyword(std::size_t index, std::initializer_list<std::string_view> known) const {
    std::string word = lower_case(words_[index]);
    if (std::ranges::count(known, word) > 0) return word;
    lines_.fail(
        fmt::format("the banner has {}, where Starling reads {}", quote(words_[index]), fmt::join(known, " or ")));
  }

  void read_banner() {
    if (!next_line(false) || lower_case(words_[0]) != "%%matrixmarket") {
      lines_.fail("a Matrix Market file starts with %%MatrixMarket");
    }
    expect_words(5, "\"%%MatrixMarket matrix FORMAT FIELD SYMMETRY\"");
    keyword(1, {"matrix"});
    is_sparse_ = keyword(2, {"array", "coordinate"}) == "coordinate";
    const std::string field = keyword(3, {"real", "double", "integer", "unsigned-integer", "pattern"});
    is_pattern_ = field == "pattern" && is_sparse_;
    if (field == "real" || field == "double") values_.use_floats();
    const std::string symmetry = keyword(4, {"general", "symmetric", "skew-symmetric", "hermitian"});
    mirror_ = symmetry == "general" ? 0 : symmetry == "skew-symmetric" ? -1 : 1;
  }

  [[nodiscard]] std::size_t number(std::size_t index, std::size_t least, std::size_t most) const {
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(words_[index].begin(), words_[index].end(), value);
    if (error == std::errc() && end == words_[index].end() && value >= least && value <= most) return value;
    lines_.fail(fmt::format("{} is not a whole number from {} to {}", quote(words_[index]), least, most));
  }

  void read_sizes() {
    if (!next_line()) lines_.fail("the file is truncated before its sizes");
    expect_words(is_sparse_ ? 3 : 2, is_sparse_ ? "\"ROWS COLUMNS ENTRIES\"" : "\"ROWS COLUMNS\"");
    rows_ = number(0, 0, kMaxMatrixElements);
    columns_ = number(1, 0, kMaxMatrixElements);
    if (const std::string fault = find_size_fault(rows_, columns_, 1); !fault.empty()) lines_.fail(fault);
    if (mirror_ != 0 && rows_ != columns_) lines_.fail("a matrix with a symmetry must be square");
    entries_ = is_sparse_     ? number(2, 0, kMaxMatrixElements)
               : mirror_ == 0 ? rows_ * columns_
                              : rows_ * (rows_ + mirror_) / 2;
    next_ = {mirror_ < 0 ? 1 : 0, 0};
  }

  void read_entry() {
    if (is_sparse_) {
      expect_words(is_pattern_ ? 2 : 3, is_pattern_ ? "\"ROW COLUMN\"" : "\"ROW COLUMN VALUE\"");
      const auto [row, column] = places_.emplace_back(number(0, 1, rows_) - 1, number(1, 1, columns_) - 1);
      // Either triangle will do, but an entry from each would count twice.
      (row < column ? has_upper_ : has_lower_) |= row != column;
      if (mirror_ != 0 && has_upper_ && has_lower_) lines_.fail("a matrix with a symmetry must list only one triangle");
    } else {
      expect_words(1, "one value");
      if (mirror_ != 0) places_.push_back(next_);
      if (++next_.first == rows_) next_ = {next_.second + (mirror_ < 0 ? 2 : 1), next_.second + 1};
    }
    if (const std::string fault = values_.add(is_pattern_ ? "1" : words_.back()); !fault.empty()) lines_.fail(fault);
  }

  /// Entries for the same place add up, as in SciPy and MATLAB.
  template <typename T>
  [[nodiscard]] Matrix scatter() const {
    Matrix matrix(element_of<T>(), rows_, columns_);
    const std::span<T> elements = matrix.elements<T>();
    const auto add = [&](std::size_t row, std::size_t column, T value, int sign) {
      T& sum = elements[row * columns_ + column];
      if constexpr (std::is_floating_point_v<T>) {
        sum += sign * value;
      } else if (sign < 0 ? __builtin_sub_overflow(sum, value, &sum) : __builtin_add_overflow(sum, value, &sum)) {
        throw InputError(fmt::format("{}: entry {}, {} does not fit in 64 bits", lines_.name(), row + 1, column + 1));
      }
    };
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const auto [row, column] = places_[i];
      add(row, column, values_.at<T>(i), 1);
      if (mirror_ != 0 && row != column) add(column, row, values_.at<T>(i), mirror_);
    }
    return matrix;
  }

  using Place = std::pair<std::uint32_t, std::uint32_t>;

  LineReader lines_;
  std::vector<std::string_view> words_;
  bool is_sparse_ = false;
  bool is_pattern_ = false;
  int mirror_ = 0;  ///< What an entry is multiplied by across the diagonal.
  bool has_upper_ = false;
  bool has_lower_ = false;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t entries_ = 0;
  Place next_;
  std::vector<Place> places_;
  NumberList values_;
};

}  // namespace

Matrix read_matrix_market(const std::filesystem::path& path) { return MarketReader(path).read(); }

}  // namespace starling::formats
