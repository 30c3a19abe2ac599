// What passes between the library and starling-estimator, the program that holds slang. Both are of one build.
#pragma once

#include <string>

#include "starling/estimate.hpp"

namespace starling::estimate {

[[nodiscard]] std::string encode(const Sources& sources);
[[nodiscard]] std::string encode(const Estimate& estimate);
[[nodiscard]] Sources decode_sources(const std::string& bytes);
[[nodiscard]] Estimate decode_estimate(const std::string& bytes);

}  // namespace starling::estimate
