// What a loop carries from one iteration to the next in registers. What it carries in memory is seen at run time.
#pragma once

#include "host/advise/facts.hpp"
#include "host/advise/instrument/operations.hpp"

namespace starling::advise::instrument {

/// Fills in `registers` and `recurrence`.
void find_recurrences(Subject& subject, const Operations& operations, const llvm::Loop& loop, LoopFacts& facts);

}  // namespace starling::advise::instrument
