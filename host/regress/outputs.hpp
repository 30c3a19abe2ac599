// What becomes of a regression's results.
#pragma once

#include "host/report/report.hpp"
#include "starling/regress.hpp"

namespace starling::regress {

/// "CARD/BOARD/SEED".
[[nodiscard]] std::string name_of(const Trial& trial);

/// As one word of a POSIX shell, whatever it holds.
[[nodiscard]] std::string shell_word(const std::string& text);

/// The `starling regress` command that runs the options' trials from any folder. It leaves out shards and threads.
[[nodiscard]] std::string command_line(const std::filesystem::path& program, const Options& options);

/// The command that runs a failure's smallest trial again, with waves.
[[nodiscard]] std::string replay_command(const std::filesystem::path& program, const Options& options,
                                         const Outcome& failure);

/// Counts for each card, and each failure with its replay command.
[[nodiscard]] report::Report summarise(const std::filesystem::path& program, const Options& options,
                                       const Results& results);

/// A suite for each card on each board. A lost trial is an error.
[[nodiscard]] std::string to_junit(const std::filesystem::path& program, const Options& options,
                                   const Results& results);

/// For merge_results, in the same release.
[[nodiscard]] std::string to_results_file(const Results& results);

/// Fills in the trials of a plan that the file holds, and adds its coverage. Throws InputError, and changes nothing, if
/// the file is broken, or holds a trial that is not in the plan or that has been filled in already.
void merge_results(const std::filesystem::path& file, Results& plan);

}  // namespace starling::regress
