#include "host/formats/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "host/formats/csv.hpp"
#include "host/formats/quote.hpp"
#include "starling/error.hpp"

namespace starling::formats {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::ptrdiff_t kSafeDigits = std::numeric_limits<std::uint64_t>::digits10;

std::string_view trim(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\n'; };
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    if (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    if (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    if (text.starts_with(kNoBreakSpace)) text.remove_prefix(kNoBreakSpace.size());
    if (text.ends_with(kNoBreakSpace)) text.remove_suffix(kNoBreakSpace.size());
  }
  return text;
}

/// "Word ID" and "word_id" both give "wordid". NumPy starts a header with '#'.
std::string comparable(std::string_view name) {
  std::string result;
  for (const char c : name) {
    if (std::string_view(" \n_-#").find(c) != std::string_view::npos) continue;
    result += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return result;
}

std::vector<std::size_t> columns_named(const TableReader& row, std::string_view name) {
  const std::string wanted = comparable(name);
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (comparable(row.text(column)) == wanted) found.push_back(column);
  }
  return found;
}

bool has_open_quote(std::string_view text) { return std::count(text.begin(), text.end(), '"') % 2 != 0; }

}  // namespace

TableReader::TableReader(const std::filesystem::path& path) : lines_(path, LineReader::LoneCr::ends_line) {}

std::optional<std::size_t> TableReader::read_header(const std::vector<Layout>& layouts) {
  auto layout = layouts.end();
  const bool found = find_row([&](const TableReader& row) {
    layout = std::find_if(layouts.begin(), layouts.end(), [&](const Layout& names) {
      return std::none_of(names.begin(), names.end(), [&](auto name) { return columns_named(row, name).empty(); });
    });
    return layout != layouts.end();
  });
  if (!found) {
    if (first_row_.empty()) return std::nullopt;
    std::vector<std::string> wanted;
    wanted.reserve(layouts.size());
    for (const Layout& names : layouts) wanted.push_back(fmt::format("\"{}\"", fmt::join(names, ",")));
    throw InputError(fmt::format(
        "{}: no header row with the columns {}, separated by commas, semicolons or tabs; the first row is {}", name(),
        fmt::join(wanted, " or "), first_row_));
  }
  for (const Cell& cell : cells_) header_.emplace_back(cell.text);
  for (const std::string_view name : *layout) {
    const auto columns = columns_named(*this, name);
    if (columns.size() > 1) fail(columns[1], "the header has this column twice");
  }
  return layout - layouts.begin();
}

std::size_t TableReader::column(std::string_view name) const {
  const std::string wanted = comparable(name);
  return std::find_if(header_.begin(), header_.end(), [&](const auto& cell) { return comparable(cell) == wanted; }) -
         header_.begin();
}

bool TableReader::find_row(const std::function<bool(const TableReader&)>& accept) {
  for (std::size_t titles = 0; titles <= kMaxTitleRows && read_line();) {
    bool is_empty = false;
    // Commas come last, since the other two go with decimal commas.
    for (const char separator : {'\t', ';', ','}) {
      separator_ = separator;
      if (!split()) continue;
      is_empty = is_empty || cells_.empty();
      const bool is_separated = separator == ',' || row_.find(separator) != std::string_view::npos;
      if (!is_empty && is_separated && accept(*this)) return true;
    }
    if (!is_empty && titles++ == 0) first_row_ = quote(row_);
  }
  return false;
}

bool TableReader::next_row() {
  do {
    if (!read_line()) return false;
    if (!split()) fail(unquoted_.size(), "a quote is out of place; put the cell in quotes and double those inside");
  } while (cells_.empty());
  if (cells_.size() > header_.size() && !header_.empty()) {
    fail(cells_.size() - 1, fmt::format("the row has {} cells and the header {}; is there a {} inside a cell?",
                                        cells_.size(), header_.size(), quote({&separator_, 1})));
  }
  return true;
}

void TableReader::fail(std::size_t column, std::string_view cause) const {
  const std::string title = column < header_.size() ? fmt::format(" ({})", header_[column]) : "";
  throw InputError(fmt::format("{}: line {}, column {}{}: {}", name(), row_line_, column + 1, title, cause));
}

bool TableReader::read_line() {
  if (!lines_.next(row_, kMaxRowBytes)) return false;
  row_line_ = lines_.line_number();
  return true;
}

inline bool TableReader::split() {
  if (!split_unquoted() && !split_quoted()) return false;
  while (!cells_.empty() && cells_.back().text.empty()) cells_.pop_back();
  return true;
}

// libcsv alone is slower than the simulator, so rows without quotes are cut here, and digits converted on the way.
inline bool TableReader::split_unquoted() {
  cells_.clear();
  const char* const end = row_.data() + row_.size();
  const char separator = separator_;
  for (const char* at = row_.data();; ++at) {
    const char* const begin = at;
    std::uint64_t number = 0;
#pragma GCC unroll 8
    for (; at != end; ++at) {
      const std::uint64_t digit = static_cast<unsigned char>(*at) - std::uint64_t{'0'};
      if (digit > 9) break;
      number = number * 10 + digit;
    }
    Cell& cell = cells_.emplace_back();
    if ((at == end || *at == separator) && at != begin && at - begin <= kSafeDigits) {
      cell.text = {begin, at};
      cell.number = number;
    } else {
      for (; at != end && *at != separator; ++at) {
        if (*at == '"') return false;
      }
      cell.text = trim({begin, at});
    }
    if (at == end) return true;
  }
}

bool TableReader::split_quoted() {
  if (has_open_quote(row_)) extend_to_closing_quote();
  if (!parse_csv_row(row_, separator_, unquoted_)) return false;
  cells_.clear();
  for (const std::string& text : unquoted_) cells_.push_back({trim(text)});
  return true;
}

void TableReader::extend_to_closing_quote() {
  long_row_ = row_;
  std::string_view line;
  do {
    if (long_row_.size() > kMaxRowBytes || !lines_.next(line, kMaxRowBytes)) {
      throw InputError(fmt::format("{}: line {}: a quote is never closed", name(), row_line_));
    }
    long_row_.append("\n").append(line);
  } while (!has_open_quote(line));
  row_ = long_row_;
}

std::uint64_t TableReader::parse_whole_number(std::size_t column, std::uint64_t max) const {
  const std::string_view cell = text(column);
  if (cell.empty()) fail(column, "the cell is empty, where a whole number is needed");
  const auto refuse = [&](std::string_view cause) { fail(column, fmt::format("{} {}", quote(cell), cause)); };

  std::string_view rest = cell;
  const auto take_one_of = [&](std::string_view signs) {
    const char sign = rest.substr(0, 1).find_first_of(signs) == 0 ? rest.front() : '\0';
    rest.remove_prefix(sign != '\0' ? 1 : 0);
    return sign;
  };
  const auto take_digits = [&] {
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
    rest.remove_prefix(digits.size());
    return digits;
  };

  const bool is_negative = take_one_of("+-") == '-';
  std::string digits(take_digits());
  std::size_t point = digits.size();
  const std::string_view fraction = take_one_of(".,") != '\0' ? take_digits() : "";
  digits += fraction;
  if (digits.empty()) refuse("is not a number");
  if (fraction.size() == 3 && rest.empty()) {
    refuse("may have decimals or a thousands separator; write a whole number in plain digits");
  }
  if (take_one_of("eE") != '\0') {
    take_one_of("+");
    const std::string_view exponent = take_digits();
    if (exponent.empty() || exponent.size() > 3) refuse("is not a whole number in plain digits");
    point += std::stoi(std::string(exponent));
  }
  if (!rest.empty()) refuse("is not a number in plain digits");
  if (is_negative && digits.find_first_not_of('0') != std::string::npos) refuse("is negative");
  if (digits.find_first_not_of('0', point) != std::string::npos) refuse("is not a whole number");

  digits.resize(point, '0');
  std::uint64_t number = 0;
  const auto error = std::from_chars(digits.data(), digits.data() + digits.size(), number).ec;
  if (error == std::errc::result_out_of_range || number > max) refuse(fmt::format("is above the limit of {}", max));
  return number;
}

}  // namespace starling::formats
