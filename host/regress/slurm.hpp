#pragma once

#include "starling/regress.hpp"

namespace starling::regress {

struct SlurmOptions {
  std::uint32_t shards = 8;
  std::filesystem::path folder = ".";  ///< One that every node sees, as it must `program` and the cards.
  std::vector<std::string> sbatch_arguments;
};

/// Runs the shards as one job array, and merges what comes back. The trials of a shard that leaves no results stay
/// `lost`, and the shards' logs are then kept. `options.stop` cancels the array. Throws InputError.
[[nodiscard]] Results run_on_slurm(const std::filesystem::path& program, const Options& options,
                                   const SlurmOptions& slurm);

}  // namespace starling::regress
