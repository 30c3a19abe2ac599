#include "host/cli/estimate_summary.hpp"

#include "host/estimate/card.hpp"
#include "host/estimate/summary.hpp"

namespace starling::cli {

void add_card_estimate(report::Group& group, const std::string& card, const Board& board) {
  if (!estimate::can_read_rtl()) {
    group.note(
        "No estimate: this build has no slang. With micromamba, mamba or conda on the PATH, scripts/estimate gets it.");
    return;
  }
  estimate::Estimate design = estimate::estimate_rtl(estimate::card_sources(card, board));
  const estimate::Totals totals = estimate::totals_of(design.cells);
  for (const estimate::Resource& resource : estimate::kResources) {
    group.add(resource.key, std::string(resource.label) + ", modelled", (totals.*resource.amount).value);
  }
  design.io = 0;
  report::Group unshown;
  const auto verdict = estimate::fits(estimate::with_allowances(design, board, unshown), try_find_part(board.part));
  group.add("fits", "Fits " + board.part + ", with XDMA and a memory controller", verdict);
}

}  // namespace starling::cli
