#pragma once

#include <functional>

#include "host/estimate/model/model.hpp"

namespace starling::estimate {

/// Elaborates the sources with slang and lowers them to a netlist. Throws InputError.
[[nodiscard]] Design read_design(const Sources& sources);

/// Lowering and sweeping recurse along the design's longest path, which no ordinary stack holds.
void run_on_deep_stack(const std::function<void()>& work);

}  // namespace starling::estimate
