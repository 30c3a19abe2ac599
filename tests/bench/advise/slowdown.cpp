// What the probes cost a program, in CPU time and in memory. It needs GNU time.
// Usage: advise_bench PROGRAM|SOURCES... [--exhaustive] [compiler flags] [-- ARGUMENTS]
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <span>
#include <sstream>

#include "host/advise/runtime/abi.hpp"
#include "host/advise/toolchain.hpp"
#include "starling/error.hpp"

namespace starling::advise {
namespace {

struct Cost {
  double seconds = std::numeric_limits<double>::infinity();
  double kilobytes = 0;
};

/// The quickest of a few runs.
Cost measure(const std::filesystem::path& program, const Options& options, bool exhaustive = false) {
  process::Command command{"time", {"-f", "\n%U %S %M", program}};
  command.arguments.insert(command.arguments.end(), options.arguments.begin(), options.arguments.end());
  if (exhaustive) command.environment[abi::kExhaustiveVariable] = "1";
  Cost cost;
  for (int run = 0; run < (exhaustive ? 1 : 2); ++run) {
    const process::Result result = process::run(command);
    if (!result.ok()) throw InputError(result.errors);
    double user = 0;
    double system = 0;
    std::istringstream(result.errors.substr(result.errors.rfind('\n', result.errors.size() - 2))) >> user >> system >>
        cost.kilobytes;
    cost.seconds = std::min(cost.seconds, user + system);
  }
  return cost;
}

void run(const std::vector<std::string>& words) {
  Options options;
  bool exhaustive = false;
  const auto dashes = std::ranges::find(words, "--");
  if (dashes != words.end()) options.arguments.assign(dashes + 1, words.end());
  for (const std::string& word : std::span(words.begin(), dashes)) {
    if (word == "--exhaustive") {
      exhaustive = true;
    } else if (word.starts_with('-')) {
      options.compiler_flags.push_back(word);
    } else if (std::filesystem::exists(word + ".starling-link")) {
      options.program = word;
    } else {
      options.sources.emplace_back(word);
    }
  }
  Toolchain toolchain(options);
  toolchain.build_native();
  toolchain.run_sampled();
  const Cost native = measure(toolchain.native(), options);
  fmt::print("native {:.2f} s {:.1f} MB", native.seconds, native.kilobytes / 1000);
  const auto compare = [&](const char* mode, bool every_call) {
    const Cost cost = measure(toolchain.counted(), options, every_call);
    fmt::print("  {} {:.2f} x time {:.2f} x memory", mode, cost.seconds / native.seconds,
               cost.kilobytes / native.kilobytes);
  };
  for (const bool loops : {false, true}) {
    options.loops = loops;
    toolchain.build_counted();
    compare(loops ? "loops" : "functions", false);
  }
  if (exhaustive) compare("exhaustive", true);
  fmt::print("\n");
}

}  // namespace
}  // namespace starling::advise

int main(int argc, char** argv) {
  try {
    starling::advise::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
