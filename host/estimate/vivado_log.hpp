// Whether a report's figures are those of the sources beside it, judged by Vivado's synthesis log.
#pragma once

#include "starling/estimate.hpp"

namespace starling::estimate {

/// The log of the synthesis of `top` that lies beside a utilisation report. Empty if there is none.
[[nodiscard]] std::filesystem::path find_synthesis_log(const std::filesystem::path& report, const std::string& top);

/// How the design that was estimated differs from the one in the log: in a line that the log cites, in a module, or
/// in a $readmem file that only one of them had; or how the report, with its `reported_ffs`, does. Empty if nothing
/// shows a difference.
[[nodiscard]] std::string difference_from_log(const std::filesystem::path& log, const Estimate& estimate,
                                              std::uint64_t reported_ffs);

}  // namespace starling::estimate
