#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string_view>

#include "starling/error.hpp"

namespace starling::regress {

inline void expect(bool holds, std::string_view otherwise) {
  if (!holds) throw CheckError(std::string(otherwise));
}

inline void expect_value(std::string_view what, std::uint64_t found, std::uint64_t wanted) {
  if (found != wanted) throw CheckError(fmt::format("{} is {:#x}, and should be {:#x}", what, found, wanted));
}

}  // namespace starling::regress
