// The advisor's device time for the example programs, beside the co-simulation of Starling's own engines.
// Usage: advise_accuracy_bench [STARLING], after the Bloom, GEMM and BFS cards have been built.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/process/process.hpp"
#include "starling/advise.hpp"
#include "starling/error.hpp"

namespace starling::advise {
namespace {

using Words = std::vector<std::string>;

const std::filesystem::path kSources = STARLING_SOURCE_DIR;

void compare(const std::string& starling, const char* example, const std::string& kernel, const Words& arguments,
             const Words& simulation) {
  const Profile found = profile({.sources = {kSources / "docs/examples/advise" / example}, .arguments = arguments});
  const auto region = std::ranges::find(found.regions, kernel, &Region::name);
  if (region == found.regions.end()) throw Error("no samples in " + kernel);
  Words boards = built_in_boards();
  for (const char* file : {"k325t-gen1.toml", "v690t-x4.toml"})
    boards.push_back(kSources / "tests/bench/advise" / file);
  for (const std::string& board : boards) {
    process::Command command{starling, simulation};
    command.arguments.insert(command.arguments.end(), {"--board", board, "--json"});
    const process::Result result = process::run(command);
    if (!result.ok()) throw Error(result.errors);
    const auto figures = nlohmann::json::parse(result.output);
    const double simulated = figures.at("modelled_ms");
    Target target = make_target(load_board(board));
    // Some boards borrow the array of a smaller part. It has two cells for each DSP.
    if (figures.contains("array_rows"))
      target.dsps = std::min(target.dsps, figures.value("array_rows", 0U) * figures.value("array_columns", 0U) / 2);
    const Verdict verdict = judge(*region, found, target);
    const double predicted = verdict.device_ms / region->work.calls;
    fmt::print("{:10}{:>6} {:10} predicted {:8.3f} ms  simulated {:8.3f} ms  {:+6.1f}%  speed-up {:.2f}\n", kernel,
               arguments[0], target.board.name, predicted, simulated, 100 * (predicted / simulated - 1),
               verdict.speedup);
    std::fflush(stdout);
  }
}

void run(const std::string& starling) {
  for (const int documents : {50, 500, 2000}) {
    const std::string size = std::to_string(documents);
    compare(starling, "scoring.cpp", "hash_pass", {size, std::to_string(20000 / documents)},
            {"score", "--synthetic", size});
  }
  for (const std::int64_t n : {832, 960, 1216, 1408, 1664}) {
    compare(starling, "gemm.c", "gemm", {std::to_string(n), std::to_string(1 + 10'000'000'000 / (n * n * n))},
            {"gemm", "--synthetic", fmt::format("{0}x{0}x{0}", n)});
  }
  compare(starling, "bfs.cpp", "bfs", {"16384", "1000"}, {"bfs", "--synthetic", std::to_string(16 * 16384)});
}

}  // namespace
}  // namespace starling::advise

int main(int argc, char** argv) {
  try {
    starling::advise::run(argc > 1 ? argv[1] : STARLING_BINARY_DIR "/starling");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
