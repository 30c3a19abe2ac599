// The checks for bringing up a board, from the least to the most that they need of it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "starling/engine.hpp"

namespace starling {

struct SelfTestStep {
  enum class Outcome { passed, failed, skipped };

  std::string name;
  Outcome outcome;
  std::string detail;
};

struct SelfTest {
  std::vector<SelfTestStep> steps;  ///< Identity, registers, loopback, known answers, bandwidth; none after a failure.
  std::optional<double> h2c_gbps;
  std::optional<double> c2h_gbps;

  [[nodiscard]] bool passed() const { return steps.back().outcome != SelfTestStep::Outcome::failed; }
};

/// A built-in engine is known by its identity register. Any other's cases are looked for in `engines` under `card`.
[[nodiscard]] SelfTest run_self_test(Device& device, std::string_view card, const std::vector<Engine>& engines);

}  // namespace starling
