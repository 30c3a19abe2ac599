// The files of $readmemh and $readmemb.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace starling::estimate {

class MemoryFiles {
 public:
  explicit MemoryFiles(std::vector<std::string> folders) : folders_(std::move(folders)) {}

  /// Where `name` leads from `source`'s folder or from here; else the nearest file of that name in the project, since
  /// paths are often those of the author's machine.
  [[nodiscard]] std::optional<std::filesystem::path> find(std::string name, const std::filesystem::path& source);

  /// Calls `set(address, column)` for each bit that is 1. Returns the line of the first thing that is no number, or 0.
  static std::size_t read(const std::filesystem::path& path, int bits_per_digit, std::uint64_t address,
                          const std::function<void(std::uint64_t, std::size_t)>& set);

 private:
  std::vector<std::string> folders_;  ///< Those that are not in `by_name_` yet.
  std::multimap<std::string, std::filesystem::path> by_name_;
};

}  // namespace starling::estimate
