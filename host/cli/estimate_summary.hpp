#pragma once

#include <string>

#include "host/report/report.hpp"
#include "starling/board.hpp"

namespace starling::cli {

/// Adds a few lines on what a card takes and whether it fits the board, or a note if this build has no slang.
/// The card need not be built, but the target starling-estimator must be, where it exists.
void add_card_estimate(report::Group& group, const std::string& card, const Board& board);

}  // namespace starling::cli
