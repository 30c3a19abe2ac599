#include "host/estimate/front/memory_files.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <sstream>
#include <utility>

#include "host/estimate/letter_case.hpp"

namespace starling::estimate {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxEntriesSearched = 20'000;
// Vivado also takes the commas of a C array, whose "0x" is two more digits to it.
constexpr std::string_view kWordEnds = "/, \t\r\n\f";
constexpr std::string_view kSeparators = kWordEnds.substr(1);

std::string folded_name(const fs::path& path) { return lowered_case(path.filename().string()); }

}  // namespace

std::optional<fs::path> MemoryFiles::find(std::string name, const fs::path& source) {
  std::ranges::replace(name, '\\', '/');
  std::error_code error;
  for (const fs::path& direct : {source.parent_path() / name, fs::path(name)}) {
    if (fs::is_regular_file(direct, error)) return direct;
  }
  for (const std::string& folder : std::exchange(folders_, {})) {
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
    for (std::size_t seen = 0; entry != fs::end(entry) && seen < kMaxEntriesSearched; entry.increment(error), ++seen) {
      if (entry->path().filename().string().starts_with('.')) entry.disable_recursion_pending();
      if (entry->is_regular_file(error)) by_name_.emplace(folded_name(entry->path()), entry->path());
    }
  }
  const auto [first, last] = by_name_.equal_range(folded_name(name));
  const auto nearest = std::ranges::min_element(first, last, {}, [&](const auto& entry) {
    const fs::path way = fs::proximate(entry.second, source.parent_path(), error);
    return std::pair(std::distance(way.begin(), way.end()), way);
  });
  return nearest == last ? std::nullopt : std::optional(nearest->second);
}

MemoryFiles::Outcome MemoryFiles::read(const fs::path& path, int bits_per_digit, std::uint64_t address,
                                       const std::function<void(std::uint64_t, std::size_t)>& set) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  const std::string whole = std::move(bytes).str();
  std::string_view text = whole;
  const auto skip = [&](std::size_t count) { text.remove_prefix(std::min(count, text.size())); };
  if (text.starts_with("\xef\xbb\xbf")) skip(3);
  Outcome result;
  for (; skip(text.find_first_not_of(kSeparators)), !text.empty();) {
    if (text.starts_with("//")) {
      skip(text.find_first_of("\r\n"));
      continue;
    }
    if (text.starts_with("/*")) {
      skip(std::min(text.find("*/", 2), text.size()) + 2);
      continue;
    }
    const std::string_view word = text.substr(0, text.find_first_of(kWordEnds, 1));
    bool valid = true;
    if (word[0] == '@') {
      valid = std::from_chars(word.data() + 1, word.data() + word.size(), address, 16).ptr == word.data() + word.size();
    } else {
      std::size_t column = 0;
      for (std::size_t i = word.size(); i-- > 0 && valid;) {
        if (word[i] == '_') continue;
        unsigned digit = 0;
        valid = std::from_chars(&word[i], &word[i] + 1, digit, 1 << bits_per_digit).ec == std::errc() ||
                std::string_view("xXzZ").find(word[i]) != std::string_view::npos;
        for (int bit = 0; bit < bits_per_digit; ++bit, ++column) {
          if ((digit >> bit & 1) != 0) set(address, column);
        }
      }
      ++address;
      ++result.words;
    }
    if (!valid) return {result.words, 1 + static_cast<std::size_t>(std::count(whole.data(), word.data(), '\n'))};
    skip(word.size());
  }
  return result;
}

}  // namespace starling::estimate
