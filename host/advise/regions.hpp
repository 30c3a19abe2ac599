// Adds up a function's or a loop's counts over every chain of calls that reaches it, callees included.
#pragma once

#include "host/advise/counts.hpp"

namespace starling::advise {

/// All but its times. `loop` is kNone for the function itself.
[[nodiscard]] Region sum_region(const Facts& facts, const Counts& counts, std::size_t function, int loop);

}  // namespace starling::advise
