#include <fmt/format.h>

#include <algorithm>

#include "host/cli/command.hpp"
#include "host/estimate/letter_case.hpp"
#include "starling/part.hpp"

namespace starling::cli {
namespace {

class Parts final : public Command {
 public:
  Flags flags() override {
    return {
        {"name", "NAME", &name_, "A part, by short or full name; or a family or the start of a name, to list"},
        {"--luts", "N", &luts_, "Only those with at least this many LUTs"},
        {"--clbs", "N", &clbs_, "... CLBs"},
        {"--bram18", "N", &bram18_, "... BRAM18"},
        {"--dsps", "N", &dsps_, "... DSPs"},
        {"--io", "N", &io_, "... user I/O"},
        {"--pcie", "", &pcie_, "Only those with a PCIe block"},
    };
  }

  Exit run(Console& console) override {
    report::Report report;
    const auto named = [&](const Part& part) { return is_named(part); };
    if (try_find_part(name_) != nullptr || std::ranges::none_of(all_parts(), named)) {
      describe(report, find_part(name_));
    } else {
      list(report);
    }
    console.print(report);
    return Exit::done;
  }

 private:
  [[nodiscard]] bool is_named(const Part& part) const {
    const std::string wanted = estimate::lowered_case(name_);
    return part.name.find(wanted) != std::string_view::npos || estimate::lowered_case(part.family).starts_with(wanted);
  }

  static void describe(report::Report& report, const Part& part) {
    report::Group& group = report.section(fmt::format("{}, {}", part.name, part.family));
    group.add("part", "", part.name)
        .add("family", "", part.family)
        .add("logic_cells", "Logic cells", part.logic_cells)
        .add("clbs", "CLBs", part.clbs())
        .add("slices", "Slices", part.slices)
        .add("luts", "LUTs", part.luts)
        .add("ffs", "Flip-flops", part.ffs)
        .add("distributed_ram_kb", "Distributed RAM, at most", part.distributed_ram_kb, "Kb")
        .add("bram_kb", "Block RAM", part.bram_kb(), "Kb")
        .add("bram36", "  as BRAM36", part.bram36)
        .add("bram18", "  as BRAM18", part.bram18())
        .add("dsps", "DSPs", part.dsps)
        .add("io", "User I/O, in the largest package", part.user_io)
        .add("transceivers", "Transceivers", part.transceivers)
        .add("pcie", "PCIe", part.pcie_blocks > 0 ? part.pcie_link : "none")
        .add("bitstream_bits", "Bitstream", part.bitstream_bits, "bits")
        .add("flash_mbit", "Configuration flash", part.flash_mbit(), "Mb");
    group.note(fmt::format("The part has no flash of its own: that is an external chip, of {} Mb for its bitstream.",
                           part.flash_mbit()));
  }

  void list(report::Report& report) const {
    report::Table& table = report.section("").table("parts", "",
                                                    {{"part", "Part"},
                                                     {"family", "Family"},
                                                     {"clbs", "CLBs"},
                                                     {"luts", "LUTs"},
                                                     {"ffs", "FFs"},
                                                     {"bram18", "BRAM18"},
                                                     {"bram_kb", "BRAM", "Kb"},
                                                     {"dsps", "DSPs"},
                                                     {"io", "I/O"},
                                                     {"pcie", "PCIe"},
                                                     {"flash_mbit", "External flash", "Mb"}});
    for (const Part& part : all_parts()) {
      const bool large_enough = part.luts >= luts_ && part.clbs() >= clbs_ && part.bram18() >= bram18_ &&
                                part.dsps >= dsps_ && part.user_io >= io_;
      if (!is_named(part) || !large_enough || (pcie_ && part.pcie_blocks == 0)) continue;
      table.row({part.name, part.family, part.clbs(), part.luts, part.ffs, part.bram18(), part.bram_kb(), part.dsps,
                 part.user_io, part.pcie_blocks > 0 ? part.pcie_link : "none", part.flash_mbit()});
    }
  }

  std::string name_;
  std::uint32_t luts_ = 0, clbs_ = 0, bram18_ = 0, dsps_ = 0, io_ = 0;
  bool pcie_ = false;
};

const Registration<Parts> parts_registration("parts", "List the 7-series parts, or describe one");

}  // namespace
}  // namespace starling::cli
