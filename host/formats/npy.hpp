// NumPy's .npy files, versions 1.0 to 3.0, as `numpy.lib.format` specifies them.
#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/formats/input_file.hpp"

namespace starling::formats {

struct NpyHeader {
  /// NumPy's own letters.
  enum class Kind : char { boolean = 'b', signed_integer = 'i', unsigned_integer = 'u', floating = 'f' };

  Kind kind = Kind::unsigned_integer;
  std::size_t item_bytes = 4;
  std::endian byte_order = std::endian::little;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;  ///< Empty for a single value.

  [[nodiscard]] std::uint64_t elements() const;
  [[nodiscard]] bool is_integer() const { return kind == Kind::signed_integer || kind == Kind::unsigned_integer; }
  bool operator==(const NpyHeader&) const = default;
};

/// The bytes that go before the elements.
[[nodiscard]] std::string encode_npy_header(const NpyHeader& header);

/// Streams the elements in the order in which they are stored. A file that is too short or too long is an error:
/// at once if it is a regular file, else when the reading gets there.
class NpyReader {
 public:
  /// "-" is standard input.
  explicit NpyReader(const std::filesystem::path& path);

  [[nodiscard]] const NpyHeader& header() const { return header_; }
  /// The elements still to come.
  [[nodiscard]] std::uint64_t remaining() const { return remaining_; }

  /// Fills `elements`, which holds at most remaining() of them, in this machine's byte order.
  void read(std::span<std::byte> elements);
  /// The same for a file of any integer type. An element below 0 or above `max` is an error.
  void read_whole_numbers(std::span<std::uint64_t> numbers, std::uint64_t max);

  /// Throws an InputError that names the file and `cause`.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string read_header_bytes(std::size_t count);
  void expect_end();

  InputFile file_;
  NpyHeader header_;
  std::uint64_t remaining_ = 0;
};

}  // namespace starling::formats
