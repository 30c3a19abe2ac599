#pragma once

#include "starling/engine.hpp"

namespace starling::regress {

/// A small GEMM whose columns have biases of every magnitude, each with a scale that lands it near the range of INT8.
/// The engine's own cases use scales of one magnitude, which leave most of the quantiser's shifts untried.
[[nodiscard]] std::unique_ptr<Case> generate_requantise_case(std::uint64_t seed, std::size_t size);

}  // namespace starling::regress
