// A function's facts: what one execution of each block does, its calls, and its loops.
#pragma once

#include "host/advise/facts.hpp"
#include "host/advise/instrument/nests.hpp"

namespace starling::advise::instrument {

[[nodiscard]] FunctionFacts survey(Subject& subject, const std::vector<Nest>& nests);

}  // namespace starling::advise::instrument
