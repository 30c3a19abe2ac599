// A card on a board.
#pragma once

#include "host/report/report.hpp"
#include "starling/board.hpp"
#include "starling/estimate.hpp"

namespace starling::estimate {

/// From the card's manifest, in one of `folders` or beside the library. `name` may also be an engine of the board.
[[nodiscard]] Sources card_sources(const std::string& name, const Board& board,
                                   std::vector<std::filesystem::path> folders = {});

/// The card with the vendor's cores around it, which it shows in `group`.
[[nodiscard]] Estimate with_allowances(Estimate card, const Board& board, report::Group& group);

}  // namespace starling::estimate
