#pragma once

#include <stdexcept>
#include <string>

namespace starling::sim {

class Fault : public std::runtime_error {
 public:
  enum class Kind {
    unloadable,  ///< The file is not a card that this simulator can run.
    unwritable,  ///< The waves cannot be written.
    stalled,
    violation,  ///< Of a bus rule or an RTL assertion.
    misuse,     ///< Calls out of order, or past a limit.
  };

  Fault(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] Kind kind() const noexcept { return kind_; }

 private:
  Kind kind_;
};

}  // namespace starling::sim
