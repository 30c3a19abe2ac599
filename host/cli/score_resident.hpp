// `score --resident` and `score --ladder`.
#pragma once

#include <filesystem>
#include <vector>

#include "host/report/report.hpp"
#include "starling/resident.hpp"
#include "starling/workload.hpp"

namespace starling::cli {

/// A further profile, in the ids of the corpus that is resident.
[[nodiscard]] Profile open_further_profile(const ResidentCorpus& resident, const std::filesystem::path& docs,
                                           const std::filesystem::path& profile, const WorkloadOptions& options);

void add_resident_summary(report::Group& group, const Timing& upload, const std::vector<ScoreResult>& results,
                          const Board& board);

void add_ladder(report::Group& group, const Ladder& ladder);

}  // namespace starling::cli
