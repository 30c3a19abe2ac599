#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "host/regress/coverage.hpp"

namespace starling::regress {
namespace {

struct Tally {
  std::uint64_t covered = 0;
  std::uint64_t waived = 0;
  std::uint64_t missed = 0;

  Tally& operator+=(const Tally& other) {
    covered += other.covered;
    waived += other.waived;
    missed += other.missed;
    return *this;
  }
  /// Rounded down, so that 100 means all.
  [[nodiscard]] report::Value percent(bool with_waivers = true) const {
    const std::uint64_t all = covered + missed + (with_waivers ? 0 : waived);
    if (all == 0) return std::nullopt;
    const std::uint64_t hundredths = covered * 10'000 / all;
    return static_cast<double>(hundredths) / 100;
  }
};

bool matches(const std::string& pattern, const std::string& text) {
  return ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

/// "data[3][17]" is bit 17 of "data".
std::pair<std::string, long> split_bit(const std::string& name) {
  const std::size_t last = name.rfind('[');
  return {name.substr(0, name.find_first_of("[:")), last == std::string::npos ? 0 : std::atol(&name[last + 1])};
}

/// Each word of `patterns` is `signal`, or `signal[LOW:]` for its bits from LOW up.
bool names_bit(const std::string& patterns, const std::string& name) {
  const auto [signal, bit] = split_bit(name);
  std::istringstream words(patterns);
  for (std::string word; words >> word;) {
    if (const auto [pattern, low] = split_bit(word); bit >= low && matches(pattern, signal)) return true;
  }
  return false;
}

std::set<std::uint32_t> lines_of(const Site& site) {
  constexpr std::uint32_t kLongestRun = 100'000;
  std::set<std::uint32_t> lines = {site.line};
  std::istringstream ranges(site.lines);
  for (std::uint32_t first = 0; ranges >> first; ranges.ignore()) {
    std::uint32_t last = first;
    if (ranges.peek() == '-') ranges.ignore() >> last;
    for (std::uint32_t n = 0; n <= std::min(last - first, kLongestRun); ++n) lines.insert(first + n);
  }
  return lines;
}

/// One source file, judged against the plan.
class FileCoverage {
 public:
  explicit FileCoverage(const std::filesystem::path& path) : name(path.filename()) {
    std::ifstream source(path);
    for (std::string line; is_regular_file(path) && std::getline(source, line);) {
      text_.push_back(line.erase(0, line.find_first_not_of(" \t")));
    }
  }

  /// `uses` counts, for each entry of the plan, the holes that it waives or the trials that reach it.
  void add(const Site& site, std::uint64_t trials, const std::vector<PlanEntry>& plan,
           std::map<const PlanEntry*, std::uint64_t>& uses) {
    const bool is_toggle = site.kind == Site::Kind::toggle;
    State state = trials > 0 ? State::covered : State::missed;
    for (const PlanEntry& entry : plan) {
      if ((entry.kind != PlanEntry::Kind::line) != is_toggle || !matches(entry.file, name)) continue;
      if (is_toggle ? !names_bit(entry.match, site.name) : text(site.line).find(entry.match) == std::string::npos) {
        continue;
      }
      if (entry.kind == PlanEntry::Kind::point) {
        uses[&entry] = std::max(uses[&entry], trials);
      } else if (state == State::missed) {
        state = State::waived;
        ++uses[&entry];
      }
    }
    if (is_toggle) count(state, toggles);
    for (const std::uint32_t line : lines_of(site)) {
      if (!is_toggle) line_states_[line] = std::max(line_states_[line], state);
      if (state == State::waived) waived_lines.insert(line);
      counted_lines.insert(line);
    }
    if (state == State::missed) ++holes[{site.line, is_toggle ? split_bit(site.name).first : "(" + site.name + ")"}];
  }

  /// A line is covered only if every branch on it is.
  [[nodiscard]] Tally lines() const {
    Tally tally;
    for (const auto& [line, state] : line_states_) count(state, tally);
    return tally;
  }
  [[nodiscard]] std::string text(std::uint32_t line) const { return line - 1 < text_.size() ? text_[line - 1] : ""; }

  std::string name;
  Tally toggles;
  std::set<std::uint32_t> counted_lines;
  std::set<std::uint32_t> waived_lines;
  std::map<std::pair<std::uint32_t, std::string>, std::uint64_t> holes;

 private:
  enum class State { covered, waived, missed };

  static void count(State state, Tally& tally) {
    ++(state == State::covered ? tally.covered : state == State::waived ? tally.waived : tally.missed);
  }

  std::vector<std::string> text_;
  std::map<std::uint32_t, State> line_states_;
};

using Files = std::map<std::string, FileCoverage>;

void describe_totals(const Files& files, report::Group& group) {
  Tally lines;
  Tally toggles;
  Tally waived_share;
  for (const auto& [path, file] : files) {
    lines += file.lines();
    toggles += file.toggles;
    waived_share +=
        {.covered = file.waived_lines.size(), .missed = file.counted_lines.size() - file.waived_lines.size()};
  }
  for (const auto& [key, title, tally] : {std::tuple("lines", "Lines", lines), {"toggles", "Toggles", toggles}}) {
    group.group(key, title)
        .add("percent", "Covered", tally.percent(), "%")
        .add("percent_without_waivers", "Without waivers", tally.percent(false), "%")
        .add("total", "In all", tally.covered + tally.waived + tally.missed)
        .add("waived", "Waived", tally.waived)
        .add("missed", "Missed", tally.missed);
  }
  group.add("waived_lines_percent", "Lines with a waiver of either kind", waived_share.percent(), "%");
}

void describe_files(const Files& files, report::Report& report) {
  report::Table& table = report.section("Files").table(
      "files", "",
      {{"file", "File"}, {"lines", "Lines", "%"}, {"toggles", "Toggles", "%"}, {"waived_lines", "Lines with waivers"}});
  report::Table& holes =
      report.section("Not covered")
          .table("holes", "",
                 {{"place", "Place"}, {"name", "Signal or (branch)"}, {"count", "Missed"}, {"source", "Source"}});
  for (const auto& [path, file] : files) {
    table.row({file.name, file.lines().percent(), file.toggles.percent(), file.waived_lines.size()});
    for (const auto& [place, count] : file.holes) {
      holes.row({fmt::format("{}:{}", file.name, place.first), place.second, count, file.text(place.first)});
    }
  }
}

}  // namespace

void describe_coverage(const Coverage& coverage, const std::vector<PlanEntry>& plan, bool details,
                       report::Report& report) {
  Files files;
  std::map<const PlanEntry*, std::uint64_t> uses;
  std::map<std::string, std::uint64_t> points = coverage.points;
  for (const auto& [site, trials] : coverage.sites) {
    FileCoverage& file = files.try_emplace(site.file, site.file).first->second;
    if (site.kind == Site::Kind::cover) {
      points[fmt::format("{}: {}", file.name, site.name)] += trials;
    } else {
      file.add(site, trials, plan, uses);
    }
  }
  for (const auto& [entry, trials] : uses) {
    if (entry->kind == PlanEntry::Kind::point) points[fmt::format("{}: {}", entry->file, entry->text)] = trials;
  }

  report::Group& totals = report.section("").group("coverage", "Coverage");
  totals.add("points", "Functional points", points.size())
      .add("points_reached", "Of them reached", std::ranges::count_if(points, [](auto& p) { return p.second > 0; }));
  if (!files.empty()) describe_totals(files, totals);
  if (!details) return;

  report::Table& reached =
      report.section("Functional points").table("points", "", {{"name", "Point"}, {"trials", "Trials"}});
  for (const auto& [name, trials] : points) reached.row({name, trials});
  if (files.empty()) return;
  describe_files(files, report);
  report::Table& waivers = report.section("Waivers").table(
      "waivers", "", {{"file", "File"}, {"match", "Match"}, {"waived", "Holes waived"}, {"reason", "Reason"}});
  for (const PlanEntry& entry : plan) {
    if (entry.kind != PlanEntry::Kind::point) waivers.row({entry.file, entry.match, uses[&entry], entry.text});
  }
}

}  // namespace starling::regress
