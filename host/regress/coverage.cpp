#include "host/regress/coverage.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <charconv>
#include <cstring>

#include "host/formats/line_reader.hpp"
#include "host/formats/table_reader.hpp"

namespace starling::regress {
namespace {

constexpr std::size_t kMaxLineBytes = 1 << 16;

/// A site is a run of "\1key\2value".
std::string_view value_of(std::string_view site, std::string_view key) {
  const std::string opening = fmt::format("\1{}\2", key);
  const std::size_t at = site.find(opening);
  if (at == std::string_view::npos) return {};
  site.remove_prefix(at + opening.size());
  return site.substr(0, site.find('\1'));
}

template <typename Number>
Number number_in(std::string_view text, const formats::LineReader& lines) {
  Number number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc()) lines.fail("expected a number");
  return number;
}

}  // namespace

Coverage& Coverage::operator+=(const Coverage& other) {
  for (const auto& [site, trials] : other.sites) sites[site] += trials;
  for (const auto& [point, trials] : other.points) points[point] += trials;
  return *this;
}

CountsFile::CountsFile() : descriptor_(::memfd_create("coverage", MFD_CLOEXEC)) {
  if (descriptor_.get() < 0) throw InputError(fmt::format("no room for coverage counts: {}", std::strerror(errno)));
}

std::filesystem::path CountsFile::path() const { return fmt::format("/dev/fd/{}", descriptor_.get()); }

void add_counts(const std::filesystem::path& file, Coverage& coverage) {
  std::map<Site, bool> reached;
  formats::LineReader lines(file);
  for (std::string_view line; lines.next(line, kMaxLineBytes);) {
    if (!line.starts_with("C '")) continue;
    const std::size_t end = line.rfind("' ");
    if (end == std::string_view::npos) lines.fail("expected a count");
    const std::string_view text = line.substr(0, end);
    const std::string_view page = value_of(text, "page");
    Site site{.file = std::string(value_of(text, "f")),
              .line = number_in<std::uint32_t>(value_of(text, "l"), lines),
              .column = number_in<std::uint32_t>(value_of(text, "n"), lines),
              .name = std::string(value_of(text, "o")),
              .lines = std::string(value_of(text, "S"))};
    // The generated top is wires alone, and each of them is counted as a port of the shell or the engine.
    if (site.file.ends_with("/starling_card.sv")) continue;
    if (page.starts_with("v_toggle")) {
      site.kind = Site::Kind::toggle;
    } else if (page.starts_with("v_user")) {
      site.kind = Site::Kind::cover;
    } else if (!page.starts_with("v_line") && !page.starts_with("v_branch")) {
      continue;
    }
    // Verilator 5.006 has one counter for both edges; later releases name each.
    const bool both_edges = site.kind == Site::Kind::toggle && site.name.find("->") == std::string::npos;
    reached[std::move(site)] |= number_in<std::uint64_t>(line.substr(end + 2), lines) >= (both_edges ? 2 : 1);
  }
  for (const auto& [site, hit] : reached) coverage.sites[site] += hit ? 1 : 0;
}

std::vector<PlanEntry> read_coverage_plan(const std::filesystem::path& path) {
  const std::map<std::string_view, PlanEntry::Kind> kinds = {
      {"line", PlanEntry::Kind::line}, {"toggle", PlanEntry::Kind::toggle}, {"point", PlanEntry::Kind::point}};
  formats::TableReader table(path);
  std::vector<PlanEntry> plan;
  if (!table.read_header({{"kind", "file", "match", "text"}})) return plan;
  const auto cell = [&](const char* name) {
    if (table.text(table.column(name)).empty()) table.fail(table.column(name), "it is empty");
    return std::string(table.text(table.column(name)));
  };
  while (table.next_row()) {
    std::string kind = cell("kind");
    for (char& letter : kind) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (!kinds.contains(kind)) table.fail(table.column("kind"), "expected line, toggle or point");
    plan.push_back({kinds.at(kind), cell("file"), cell("match"), cell("text")});
  }
  return plan;
}

}  // namespace starling::regress
