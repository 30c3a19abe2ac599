// An estimate as a report, and the limits that a user's CI can hold it to.
#pragma once

#include <optional>

#include "host/estimate/yosys.hpp"
#include "host/report/report.hpp"
#include "starling/estimate.hpp"

namespace starling::estimate {

/// A total, and the key that it has in JSON and in budgets.
struct Resource {
  const char* key;
  const char* label;
  Amount Totals::*amount;
};

inline constexpr Resource kResources[] = {{"luts", "LUTs", &Totals::luts},       {"ffs", "Flip-flops", &Totals::ffs},
                                          {"slices", "Slices", &Totals::slices}, {"clbs", "CLBs", &Totals::clbs},
                                          {"bram18", "BRAM18", &Totals::bram18}, {"dsps", "DSPs", &Totals::dsps}};

/// Empty without a part, and for a lower bound that is not already too large.
[[nodiscard]] std::optional<bool> fits(const Estimate& estimate, const Part* part);

void add_totals(report::Report& report, const Estimate& estimate);
void add_fit(report::Report& report, const Estimate& estimate, const Part* part);
/// Modules, lines and remarks. Each list is cut to `rows`.
void add_details(report::Report& report, const Estimate& estimate, std::size_t rows);
/// `estimate` is null on a machine without slang.
void add_second_opinion(report::Report& report, const Estimate* estimate, const Synthesis& synthesis);

struct Limits {
  std::vector<std::string> budgets;  ///< As "luts=1200".
  std::filesystem::path baseline;    ///< The JSON of an earlier estimate.
  double growth_percent = 0;         ///< What is allowed over the baseline.
};

/// Returns whether the estimate is known to keep them.
bool add_limits(report::Report& report, const Estimate& estimate, const Limits& limits);

}  // namespace starling::estimate
