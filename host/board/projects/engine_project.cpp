#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "host/board/projects/projects.hpp"
#include "host/formats/library_folder.hpp"
#include "host/formats/quote.hpp"
#include "starling/error.hpp"

namespace starling::projects {

Files engine_project(const std::string& name) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  constexpr std::size_t kLongest = 48;
  if (name.empty() || name.size() > kLongest || kLetters.find(name[0]) == std::string::npos ||
      name.find_first_not_of(std::string(kLetters) + "0123456789_") != std::string::npos) {
    throw InputError(fmt::format("{} is not an engine's name: a letter, then up to {} letters, digits and _",
                                 formats::quote(name), kLongest - 1));
  }
  if (load_board().cards.contains(name)) {
    throw InputError(fmt::format("{} is a name that the boards give to a card of Starling's own", name));
  }
  const std::filesystem::path example = formats::library_folder() / "examples" / "engine";
  Files files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(example)) {
    if (!entry.is_regular_file()) continue;
    std::string text = boost::replace_all_copy(read_text(entry.path()), "example", name);
    const std::string hint = fmt::format("[==[{}]==]", (formats::library_folder() / "cmake").string());
    boost::replace_all(text, "(Starling REQUIRED)", "(Starling REQUIRED HINTS " + hint + ")");
    files[boost::replace_all_copy(entry.path().lexically_relative(example).string(), "example", name)] = text;
  }
  return files;
}

}  // namespace starling::projects
