// What every engine offers, so that tests, benchmarks and the demo can exercise it without knowing it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "starling/device.hpp"
#include "starling/timeline.hpp"

namespace starling {

/// One generated piece of work.
class Case {
 public:
  virtual ~Case() = default;
  /// Runs it on the card, and keeps the result.
  virtual Timing run(Device& device) = 0;
  /// Throws CheckError unless the last run's result equals the CPU reference's.
  virtual void check() const = 0;
};

struct Engine {
  std::string name;  ///< Also the name of its card.
  /// The same arguments give the same case. The work grows with `size`, from none at 0; the seed picks its kind.
  std::function<std::unique_ptr<Case>(std::uint64_t seed, std::size_t size)> generate;
};

[[nodiscard]] const std::vector<Engine>& built_in_engines();

}  // namespace starling
