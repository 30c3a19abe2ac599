#include "host/estimate/vivado_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <regex>
#include <set>

#include "host/estimate/files.hpp"

namespace starling::estimate {
namespace {

namespace fs = std::filesystem;

/// A line like "INFO: [Synth 8-6157] synthesizing module 'top' [/home/a/top.v:3]".
struct Citation {
  std::string_view words;  ///< Before the place.
  std::string file;        ///< Without its folder, which is that of another machine.
  std::size_t line = 0;
};

std::string name_in(std::string_view path) { return std::string(path.substr(path.find_last_of("/\\[") + 1)); }

std::optional<Citation> citation_in(std::string_view message) {
  const std::size_t open = message.rfind(" ["), colon = message.rfind(':');
  if (open == std::string_view::npos || colon == std::string_view::npos || colon < open) return std::nullopt;
  Citation citation{message.substr(0, open), name_in(message.substr(open, colon - open))};
  std::from_chars(message.data() + colon + 1, message.data() + message.size(), citation.line);
  return citation.line == 0 ? std::nullopt : std::optional(citation);
}

/// What follows `lead` in `words`, up to one of `ends`. Empty without it.
std::string after(std::string_view words, std::string_view lead, std::string_view ends = "'") {
  const std::size_t start = words.find(lead);
  if (start == std::string_view::npos) return "";
  words.remove_prefix(start + lead.size());
  return std::string(words.substr(0, words.find_first_of(ends)));
}

std::string module_in(std::string_view words) {
  const std::string name = after(words, "] synthesizing module '");
  return name.substr(0, name.find("__parameterized"));
}

/// Words of which the cited line must hold one.
std::vector<std::string> expected_by(const Citation& citation) {
  if (const std::string name = module_in(citation.words); !name.empty()) return {name, "module", "interface"};
  if (!after(citation.words, "$readmem data file '").empty()) return {"$readmem"};
  if (const std::string name = after(citation.words, "] identifier '"); !name.empty()) return {name, "`"};
  if (const std::string name = after(citation.words, "8-3848] Net ", " [\\."); !name.empty()) return {name, "`"};
  return {};
}

std::string moved_line(const std::vector<Citation>& citations, const Estimate& estimate) {
  std::multimap<std::string, std::vector<std::string>> sources;
  for (const fs::path file : estimate.files) sources.emplace(file.filename(), lines_of(file));
  for (const Citation& citation : citations) {
    const std::vector<std::string> expected = expected_by(citation);
    const auto [first, last] = sources.equal_range(citation.file);
    const auto agrees = [&](const auto& source) {
      return citation.line <= source.second.size() && std::ranges::any_of(expected, [&](const std::string& word) {
               return source.second[citation.line - 1].find(word) != std::string::npos;
             });
    };
    if (!expected.empty() && first != last && std::none_of(first, last, agrees))
      return fmt::format("Vivado had '{}' at {}:{}", expected[0], citation.file, citation.line);
  }
  return "";
}

std::string added_module(const std::vector<Citation>& citations, const Estimate& estimate) {
  // Vivado prints a kind of message only so often.
  constexpr std::size_t kMessageLimit = 100;
  std::multiset<std::string> logged;
  for (const Citation& citation : citations) {
    if (const std::string name = module_in(citation.words); !name.empty()) logged.insert(name);
  }
  for (const Share& share : estimate.modules) {
    if (logged.size() < kMessageLimit && !logged.contains(share.module))
      return fmt::format("Vivado had no instance of '{}'", share.module);
  }
  return "";
}

std::string lost_data(const std::vector<Citation>& citations, const Estimate& estimate) {
  for (const Citation& citation : citations) {
    const std::string name = after(citation.words, "$readmem data file '");
    if (name.empty()) continue;
    if (citation.words.find("could not open") != std::string_view::npos)
      return fmt::format("Vivado could not open '{}'", name_in(name));
    const auto misses_it = [&](const Remark& hint) {
      return hint.text.find(name_in(name) + "' was not found") != std::string::npos;
    };
    if (std::ranges::any_of(estimate.hints, misses_it))
      return fmt::format("Vivado read '{}', which is not here", name_in(name));
  }
  return "";
}

/// Debug cores are put in after synthesis. Its log ends with rows like "|12 |FDRE | 345|".
std::string added_cells(const std::vector<std::string>& messages, std::uint64_t reported_ffs) {
  static const std::regex row(R"(\|\d+ *\|[FL]D\w* *\| *(\d+)\|.*)");
  constexpr std::size_t kLongestRow = 80;
  std::uint64_t ffs = 0;
  for (const std::string& message : messages) {
    std::smatch match;
    if (message.size() <= kLongestRow && std::regex_match(message, match, row))
      ffs += std::strtoull(match.str(1).c_str(), nullptr, 10);
  }
  if (ffs == 0 || reported_ffs <= 2 * ffs) return "";
  return fmt::format("the report has {} flip-flops, but synthesis gave {}", reported_ffs, ffs);
}

}  // namespace

fs::path find_synthesis_log(const fs::path& report, const std::string& top) {
  const fs::path folder = report.parent_path(), above = folder.parent_path();
  for (const fs::path& log : {folder / "runme.log", above / "synth_1/runme.log", above / "synth_1" / (top + ".vds"),
                              folder / "vivado.log", above / "vivado.log"}) {
    if (std::error_code ignored; !fs::is_regular_file(log, ignored)) continue;
    if (std::ranges::any_of(lines_of(log), [&](const std::string& line) { return module_in(line) == top; })) return log;
  }
  return {};
}

std::string difference_from_log(const fs::path& log, const Estimate& estimate, std::uint64_t reported_ffs) {
  const std::vector<std::string> messages = lines_of(log);
  if (std::string difference = added_cells(messages, reported_ffs); !difference.empty()) return difference;
  std::vector<Citation> citations;
  for (const std::string& message : messages) {
    if (auto citation = citation_in(message)) citations.push_back(std::move(*citation));
  }
  for (const auto find : {moved_line, added_module, lost_data}) {
    if (std::string difference = find(citations, estimate); !difference.empty()) return difference;
  }
  return "";
}

}  // namespace starling::estimate
