// Verilator's counts: how they get here, and what is said of them.
#pragma once

#include "host/formats/descriptor.hpp"
#include "host/report/report.hpp"
#include "starling/regress.hpp"

namespace starling::regress {

/// Where a card leaves its counts. It lives in memory, so a full disk cannot cut it short nor Ctrl-C leave it behind.
class CountsFile {
 public:
  CountsFile();
  [[nodiscard]] std::filesystem::path path() const;

 private:
  formats::Descriptor descriptor_;
};

/// Adds one trial's counts, in Verilator's own format. A bit has toggled only if it has both risen and fallen.
void add_counts(const std::filesystem::path& file, Coverage& coverage);

/// A row of a coverage plan: a waiver, or a functional point that is reached when a signal toggles.
struct PlanEntry {
  enum class Kind { line, toggle, point };

  Kind kind;
  std::string file;   ///< A shell pattern for the file's name, without its folder.
  std::string match;  ///< For a line, a piece of its text. Otherwise shell patterns for signals, as `count_o[16:]`.
  std::string text;   ///< The waiver's reason, or the point's name.
};

/// A table with the columns kind, file, match and text. Throws InputError.
[[nodiscard]] std::vector<PlanEntry> read_coverage_plan(const std::filesystem::path& path);

/// The totals and, with `details`, every file, point, waiver and hole.
void describe_coverage(const Coverage& coverage, const std::vector<PlanEntry>& plan, bool details,
                       report::Report& report);

}  // namespace starling::regress
