// Runs another program to its end. No shell is involved, so arguments stay text.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace starling::process {

struct Command {
  std::filesystem::path program;  ///< A bare name is looked up on the PATH.
  std::vector<std::string> arguments;
  std::filesystem::path folder;                    ///< Empty for this process's.
  std::map<std::string, std::string> environment;  ///< On top of this process's.
  std::optional<std::string> input = "";           ///< Its standard input; without one it reads this process's.
  std::optional<std::chrono::milliseconds> time_limit;
};

struct Result {
  int exit_code = 0;  ///< 128 + `signal` if a signal ended it.
  int signal = 0;
  bool timed_out = false;  ///< It was killed at the time limit.
  std::string output;
  std::string errors;
  double wall_s = 0;

  [[nodiscard]] bool ok() const { return exit_code == 0; }
};

/// Where an executable is: on the PATH if `program` is a bare name, else as given.
[[nodiscard]] std::optional<std::filesystem::path> find_program(const std::filesystem::path& program);

/// Throws InputError if the program cannot be started. The child dies with the calling thread.
[[nodiscard]] Result run(const Command& command);

}  // namespace starling::process
