// An affine loop nest runs without probes. Its accesses are replayed from a description, as whole ranges wherever their
// order cannot matter.
#pragma once

#include <cstdint>

#include "host/advise/runtime/tracker.hpp"

namespace starling::advise::runtime {

void replay_nest(Tracker& tracker, const abi::NestItem* items, const std::int64_t* values, std::uint64_t stack_top);

}  // namespace starling::advise::runtime
