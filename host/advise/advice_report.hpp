// The advisor's findings as a Report.
#pragma once

#include "host/report/report.hpp"
#include "starling/advise.hpp"

namespace starling::advise {

/// Text and HTML list the first `rows` regions; JSON has them all.
[[nodiscard]] report::Report report_on(const Profile& profile, const Target& target, std::size_t rows);

/// The budget for work that is known only by its figures.
[[nodiscard]] report::Report report_on(const Work& work, double program_ms, const Target& target);

}  // namespace starling::advise
