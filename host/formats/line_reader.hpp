// Lines from a file, a pipe or standard input.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "host/formats/input_file.hpp"

namespace starling::formats {

/// Drops a UTF-8 byte-order mark and each line's LF or CRLF; the last line needs neither. Other bytes pass unchanged.
/// A file with the mark of UTF-16 or UTF-32 is refused. Every view lasts until the next read.
class LineReader {
 public:
  enum class LoneCr { is_data, ends_line };

  struct Piece {
    std::string_view text;
    bool ends_line = false;
  };

  static constexpr std::size_t kMaxLineBytes = std::size_t{1} << 30;

  /// "-" is standard input.
  explicit LineReader(const std::filesystem::path& path, LoneCr lone_cr = LoneCr::is_data);

  /// Reads a whole line, so memory follows the longest one; past `max_bytes` it is an error. False at the end.
  bool next(std::string_view& line, std::size_t max_bytes = kMaxLineBytes) {
    if (!take_buffered_line(line) && !join_pieces(line, max_bytes)) return false;
    if (line.size() > max_bytes) refuse_length(max_bytes);
    return true;
  }

  /// Reads a line, or the next part of a long one, in constant memory. False at the end.
  bool next_piece(Piece& piece) {
    piece.ends_line = true;
    return take_buffered_line(piece.text) || refill_and_take(piece);
  }

  /// The number of the line last read, from 1.
  [[nodiscard]] std::uint64_t line_number() const { return line_number_; }
  [[nodiscard]] const std::string& name() const { return file_.name(); }
  [[nodiscard]] double progress() const { return file_.progress(); }

  /// Throws an InputError that names the file, the line last read and `cause`.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  bool take_buffered_line(std::string_view& line) {
    const std::size_t end = unread_.find('\n');
    if (end == std::string_view::npos) return false;
    line = take(end - (end > 0 && unread_[end - 1] == '\r' ? 1 : 0), end + 1, true);
    return true;
  }

  std::string_view take(std::size_t length, std::size_t consumed, bool ends_line) {
    const std::string_view text(unread_.data(), length);
    unread_.remove_prefix(consumed);
    line_number_ += inside_line_ ? 0 : 1;
    inside_line_ = !ends_line;
    return text;
  }

  bool refill_and_take(Piece& piece);
  void refill();
  bool join_pieces(std::string_view& line, std::size_t max_bytes);
  [[noreturn]] void refuse_length(std::size_t max_bytes) const;

  InputFile file_;
  LoneCr lone_cr_;
  std::vector<char> buffer_;
  std::string_view unread_;
  std::string long_line_;
  std::uint64_t line_number_ = 0;
  bool inside_line_ = false;
  bool file_ended_ = false;
};

}  // namespace starling::formats
