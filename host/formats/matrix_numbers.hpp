// The numbers of a matrix in a text file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "starling/matrix.hpp"

namespace starling::formats {

/// Replaces `words` with the parts of `text` that spaces and tabs separate.
void split_words(std::string_view text, std::vector<std::string_view>& words);

[[nodiscard]] std::string lower_case(std::string_view text);

/// Keeps integers exact, until the first number that is not one turns them all into doubles.
class NumberList {
 public:
  /// What is wrong with the number, for a message; empty if it was added.
  [[nodiscard]] std::string add(std::string_view text);
  /// Before the first number, for a file that says that it holds floats.
  void use_floats();

  [[nodiscard]] std::size_t size() const { return floats_.size() + integers_.size(); }
  [[nodiscard]] Element type() const { return has_floats_ ? Element::float64 : Element::int64; }
  /// An integer past 64 bits is an error, unless there are floats too. Empty if there is none.
  [[nodiscard]] std::string find_fault() const;

  /// All the numbers, which must be as many as the shape has.
  [[nodiscard]] Matrix to_matrix(std::size_t rows, std::size_t columns, Matrix::Order order) const;
  template <typename T>
  [[nodiscard]] T at(std::size_t index) const {
    return has_floats_ ? static_cast<T>(floats_[index]) : static_cast<T>(integers_[index]);
  }

 private:
  std::vector<std::int64_t> integers_;
  std::vector<double> floats_;
  bool has_floats_ = false;
  bool written_as_floats_ = false;
  std::string too_wide_;
};

}  // namespace starling::formats
