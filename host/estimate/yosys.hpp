// The second opinion: full synthesis with Yosys.
#pragma once

#include <chrono>
#include <optional>

#include "starling/estimate.hpp"

namespace starling::estimate {

struct Synthesis {
  std::uint64_t luts = 0, ffs = 0, bram18 = 0, dsps = 0;
  std::optional<double> logic_delay_ns;  ///< Of the longest path, without any routing.
  double wall_s = 0;
};

struct SynthesisOptions {
  bool timing = true;
  std::chrono::seconds time_limit = std::chrono::hours(1);
};

/// Throws InputError if Yosys is missing, refuses the design or passes the time limit.
[[nodiscard]] Synthesis synthesise(const Sources& sources, const SynthesisOptions& options = {});

}  // namespace starling::estimate
