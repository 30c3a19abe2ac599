// Bytes from a file, a pipe or standard input.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "host/formats/descriptor.hpp"

namespace starling::formats {

class InputFile {
 public:
  /// "-" is standard input.
  explicit InputFile(const std::filesystem::path& path);

  /// Fills `buffer`, or less of it at the end of the file. Returns the bytes read.
  std::size_t read(std::span<char> buffer);

  /// What a message calls the file.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The bytes still to come; unknown for a pipe.
  [[nodiscard]] std::optional<std::uint64_t> remaining() const;
  /// The share that has been read; 0 until the end for a pipe.
  [[nodiscard]] double progress() const;

 private:
  std::string name_;
  Descriptor descriptor_;
  std::optional<std::uint64_t> size_;
  std::uint64_t offset_ = 0;
  bool ended_ = false;
};

}  // namespace starling::formats
