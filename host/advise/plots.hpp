// The roofline and the Amdahl plot.
#pragma once

#include <span>

#include "host/report/chart.hpp"
#include "starling/advise.hpp"

namespace starling::advise {

struct Advice {
  const Region* region;
  Verdict verdict;
};

/// Each region's rate on the CPU and on the card, under the link's roof and that of the first one's mix of operators.
[[nodiscard]] report::Plot roofline(std::span<const Advice> advice, const Target& target);

/// The program's speed-up against each region's own.
[[nodiscard]] report::Plot amdahl(std::span<const Advice> advice);

}  // namespace starling::advise
