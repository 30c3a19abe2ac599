// Checks that the tests of every reader share.
#pragma once

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <string>

#include "starling/error.hpp"

namespace starling::test {

/// Matches a function that throws an InputError with `part` in its message.
inline auto refuses_with(const std::string& part) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(part));
}

/// A random number from `low` to `high` inside rc::check, spread over the whole range from the first case on.
inline std::size_t pick(std::size_t low, std::size_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

}  // namespace starling::test
