// Brings a module into the form that is counted: scalars in registers, tiny functions inlined, loops in normal form,
// and nothing unrolled or vectorised.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include "starling/advise.hpp"

namespace starling::advise::instrument {

void prepare(llvm::Module& module);

/// Small, and with no loop or call of its own: a step of its caller rather than a region.
[[nodiscard]] bool is_tiny(const llvm::Function& function);

[[nodiscard]] Place place_of(const llvm::Function& function);
/// The innermost place outside system headers, if there is one.
[[nodiscard]] Place place_of(const llvm::DILocation* location);

}  // namespace starling::advise::instrument
