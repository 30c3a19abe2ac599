#pragma once

#include "starling/regress.hpp"

namespace starling::regress {

/// Every functional point that trials of this engine should reach, as "ENGINE: NAME".
[[nodiscard]] std::vector<std::string> points_of(const Engine& engine);

/// Adds what the trial reaches to `coverage`. What the card does wrong is in the outcome; it throws only if there is no
/// card to run, or no way to write the waves.
[[nodiscard]] Outcome run_trial(const Engine& engine, const Trial& trial, const Options& options, Coverage& coverage);

}  // namespace starling::regress
