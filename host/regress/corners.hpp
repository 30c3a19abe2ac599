#pragma once

#include "starling/engine.hpp"

namespace starling::regress {

/// The built-in engines, with what only a regression needs of them: sizes, points and jobs to refuse.
[[nodiscard]] std::vector<Engine> built_in_engines_with_corners();

}  // namespace starling::regress
