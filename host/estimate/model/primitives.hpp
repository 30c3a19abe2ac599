// Xilinx's primitives and XPM macros, which Vivado knows without a source file.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "starling/estimate.hpp"

namespace starling::estimate {

struct Parameters {
  std::map<std::string, std::uint64_t> numbers;
  std::map<std::string, std::string> texts;
};

/// Empty for any other module.
[[nodiscard]] std::optional<Cells> primitive_cells(std::string_view name, const Parameters& parameters);

}  // namespace starling::estimate
