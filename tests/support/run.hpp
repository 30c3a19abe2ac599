// Running build/starling as a user would.
#pragma once

#include <string>
#include <vector>

#include "host/process/process.hpp"

namespace starling::test {

inline constexpr const char* kProgram = STARLING_BINARY_DIR "/starling";

inline process::Result run_starling(std::vector<std::string> arguments, const std::string& input = "") {
  return process::run(
      {.program = kProgram, .arguments = std::move(arguments), .input = input, .time_limit = std::chrono::minutes(5)});
}

}  // namespace starling::test
