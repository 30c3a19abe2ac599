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

  struct Outcome {
    std::uint64_t words = 0;
    std::size_t bad_line = 0;  ///< Of the first thing that is no number, if there is one.
  };

  /// Calls `set(address, column)` for each bit that is 1.
  static Outcome read(const std::filesystem::path& path, int bits_per_digit, std::uint64_t address,
                      const std::function<void(std::uint64_t, std::size_t)>& set);

 private:
  std::vector<std::string> folders_;  ///< Those that are not in `by_name_` yet.
  std::multimap<std::string, std::filesystem::path> by_name_;
};

}  // namespace starling::estimate
