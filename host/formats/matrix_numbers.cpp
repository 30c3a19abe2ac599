#include "host/formats/matrix_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "host/formats/quote.hpp"

namespace starling::formats {

void split_words(std::string_view text, std::vector<std::string_view>& words) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  words.clear();
  for (const char* at = text.begin(); (at = std::find_if_not(at, text.end(), is_blank)) != text.end();) {
    const char* const end = std::find_if(at, text.end(), is_blank);
    words.emplace_back(at, end);
    at = end;
  }
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

std::string NumberList::add(std::string_view text) {
  if (text.empty()) return "the cell is empty, where a number is needed";
  if (size() == kMaxMatrixElements) return fmt::format("the matrix is past the limit of {} elements", size());
  const std::string_view digits = text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);

  std::int64_t integer = 0;
  const auto as_integer = std::from_chars(digits.begin(), digits.end(), integer);
  const bool is_integer = as_integer.ptr == digits.end() && as_integer.ec != std::errc::invalid_argument;
  if (is_integer && as_integer.ec == std::errc() && !has_floats_) {
    integers_.push_back(integer);
    return {};
  }

  double number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (end != digits.end() || error == std::errc::invalid_argument) return quote(text) + " is not a number";
  if (error != std::errc()) return quote(text) + " is outside the range of a double";
  if (!has_floats_) {
    if (is_integer) too_wide_ = text;
    floats_.assign(integers_.begin(), integers_.end());
    integers_ = {};
    has_floats_ = true;
  }
  written_as_floats_ |= !is_integer;
  floats_.push_back(number);
  return {};
}

void NumberList::use_floats() { has_floats_ = written_as_floats_ = true; }

std::string NumberList::find_fault() const {
  if (too_wide_.empty() || written_as_floats_) return {};
  return fmt::format("the integer {} does not fit in 64 bits; write it as a float if it may be rounded",
                     quote(too_wide_));
}

Matrix NumberList::to_matrix(std::size_t rows, std::size_t columns, Matrix::Order order) const {
  Matrix matrix(type(), rows, columns, 1, order);
  std::ranges::copy(has_floats_ ? std::as_bytes(std::span(floats_)) : std::as_bytes(std::span(integers_)),
                    matrix.bytes().begin());
  return matrix;
}

}  // namespace starling::formats
