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

/// A gate of the libraries before the 7 series.
struct LibraryGate {
  enum class Kind : std::uint8_t { all, any, parity };

  Kind kind = Kind::all;
  bool inverts = false;
  std::size_t inputs = 0;
  std::size_t inverted_inputs = 0;  ///< The first ones.
};

[[nodiscard]] std::optional<LibraryGate> library_gate(std::string_view name);

}  // namespace starling::estimate
