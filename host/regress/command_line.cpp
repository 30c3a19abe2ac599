#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "host/regress/outputs.hpp"

namespace starling::regress {

std::string name_of(const Trial& trial) { return fmt::format("{}/{}/{}", trial.card, trial.board, trial.seed); }

std::string shell_word(const std::string& text) {
  constexpr const char* kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string::npos) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return word + "'";
}

std::string command_line(const std::filesystem::path& program, const Options& options) {
  std::string line = shell_word(program) + " regress";
  const auto add = [&](const char* flag, const auto& value) {
    line += fmt::format(" {} {}", flag, shell_word(fmt::to_string(value)));
  };
  for (const std::filesystem::path& folder : options.card_folders) add("--cards", absolute(folder).string());
  for (const std::string& card : options.cards) add("--card", card);
  for (const std::string& board : options.boards) add("--board", board);
  add("--seed", options.first_seed);
  if (options.seeds != 1) add("--seeds", options.seeds);
  if (options.size) add("--size", *options.size);
  if (options.steps != kAllSteps) add("--steps", fmt::format("{:#x}", options.steps));
  const Options usual;
  if (options.patience_cycles != usual.patience_cycles) add("--patience", options.patience_cycles);
  if (options.max_failures != usual.max_failures) add("--max-failures", options.max_failures);
  if (!options.waves.path.empty()) add("--waves", options.waves.path.string());
  if (options.waves.from_cycle != 0) add("--waves-from", options.waves.from_cycle);
  if (options.fast) line += " --fast";
  if (options.coverage) line += " --coverage";
  if (!options.shrink) line += " --no-shrink";
  return line;
}

std::string replay_command(const std::filesystem::path& program, const Options& options, const Outcome& failure) {
  const Trial& trial = failure.smallest;
  Options replay{.cards = {trial.card},
                 .boards = {trial.board},
                 .card_folders = options.card_folders,
                 .first_seed = trial.seed,
                 .seeds = 1,
                 .size = trial.size,
                 .steps = trial.steps,
                 .waves = {fmt::format("{}-{}.fst", trial.card, trial.seed)},
                 .patience_cycles = options.patience_cycles};
  // A broken rule names its cycle. So does a stall, but all that leads to it lies long before.
  constexpr std::uint64_t kLeadCycles = 20'000;
  if (failure.cause.starts_with("cycle ") && failure.cause.find("no data moved") == std::string::npos) {
    const std::uint64_t cycle = std::strtoull(&failure.cause[sizeof "cycle"], nullptr, 10);
    replay.waves.from_cycle = cycle - std::min(cycle, kLeadCycles);
  }
  return command_line(program, replay);
}

}  // namespace starling::regress
