#include "host/estimate/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace starling::estimate {
namespace {

/// A cost in LUTs, for ranking. A mid-sized part has about these many LUTs for each BRAM18 and each DSP.
double weight_of(const Share& share) {
  return totals_of(share.cells).luts.value + share.cells.ffs / 2 + 220 * share.cells.bram18 + 270 * share.cells.dsps;
}

std::string place_of(const std::string& file, std::uint32_t line) {
  return file.empty() ? "" : fmt::format("{}:{}", file, line);
}

void add_shares(report::Group& group, std::vector<Share> shares, bool lines, std::size_t rows) {
  if (shares.empty()) return;
  std::ranges::stable_sort(shares, std::greater{}, weight_of);
  const std::string more = shares.size() > rows ? fmt::format(" ({} of {})", rows, shares.size()) : "";
  shares.resize(std::min(shares.size(), rows));
  const std::string caption =
      (lines ? "Costliest lines" : "By module, without its children, over all instances") + more;
  report::Table& table = group.table(lines ? "lines" : "modules", caption,
                                     {{"", lines ? "Line" : ""},
                                      {"module", "Module"},
                                      {"instances", lines ? "" : "Instances"},
                                      {"file", ""},
                                      {"line", ""},
                                      {"luts", "LUTs"},
                                      {"ffs", "FFs"},
                                      {"bram18", "BRAM18"},
                                      {"dsps", "DSPs"}});
  report::BarChart bars{lines ? "LUTs by line" : "LUTs by module", "LUTs"};
  for (const Share& share : shares) {
    const Totals totals = totals_of(share.cells);
    const std::string place = place_of(std::filesystem::path(share.file).filename(), share.line);
    table.row({place, share.module, share.instances, share.file, share.line, totals.luts.value, totals.ffs.value,
               totals.bram18.value, totals.dsps.value});
    bars.bars.push_back({lines ? place : share.module, static_cast<double>(totals.luts.value)});
  }
  group.chart(std::move(bars));
}

void add_remarks(report::Report& report, const char* key, const char* title, const std::vector<Remark>& remarks,
                 std::size_t rows) {
  const bool shown = !remarks.empty();
  const std::string more = remarks.size() > rows ? fmt::format(" ({} of {})", rows, remarks.size()) : "";
  report::Table& table =
      report.section("").table(key, shown ? title + more : "",
                               {{"", shown ? "Line" : ""}, {"file", ""}, {"line", ""}, {"text", shown ? "What" : ""}});
  for (std::size_t i = 0; i < std::min(rows, remarks.size()); ++i) {
    const Remark& remark = remarks[i];
    table.row(
        {place_of(std::filesystem::path(remark.file).filename(), remark.line), remark.file, remark.line, remark.text});
  }
}

report::Value name_of(const Part* part) { return part != nullptr ? report::Value(part->name) : report::Value(); }

}  // namespace

std::optional<bool> fits(const Estimate& estimate, const Part* part) {
  if (part == nullptr) return std::nullopt;
  if (std::ranges::any_of(demands_on(*part, estimate), &Demand::is_short)) return false;
  return estimate.lower_bound() ? std::nullopt : std::optional(true);
}

void add_totals(report::Report& report, const Estimate& estimate) {
  const Cells& cells = estimate.cells;
  const Totals totals = totals_of(cells);
  const bool partial = estimate.lower_bound();
  report::Group& group = report.section(fmt::format("{}, modelled{}", estimate.top, partial ? ": A LOWER BOUND" : ""));
  group.add("top", "", estimate.top).add("lower_bound", "", partial);
  report::Table& table = group.table(
      "ranges", "",
      {{"resource", ""}, {"", "Resource"}, {"", partial ? "At least" : "Estimate"}, {"low", "From"}, {"high", "To"}});
  for (const Resource& resource : kResources) {
    const Amount& amount = totals.*resource.amount;
    group.add(resource.key, "", amount.value);
    table.row({resource.key, resource.label, amount.value, amount.low, partial ? report::Value() : amount.high});
  }
  const std::int64_t ram = std::llround(cells.ram_luts), srl = totals.memory_luts - ram;
  group.add("luts_as_logic", "LUTs as logic", static_cast<std::int64_t>(totals.luts.value) - ram - srl)
      .add("luts_as_ram", "LUTs as RAM", ram)
      .add("luts_as_srl", "LUTs as shift registers", srl)
      .add("carry4", "CARRY4", std::llround(cells.carry4))
      .add("control_sets", "Control sets", std::llround(cells.control_sets))
      .add("bram36", "Block RAM, as BRAM36", totals.bram18.value / 2.0)
      .add("io", "I/O", estimate.io)
      .add("pencil_clbs", "Pencil rule, max(FFs / 16, memory bits / 256)",
           std::llround(std::ceil(std::max(cells.ffs / 16, cells.memory_bits / 256))), "CLBs");
  add_remarks(report, "uncosted", "Not costed", estimate.uncosted, estimate.uncosted.size());
}

void add_fit(report::Report& report, const Estimate& estimate, const Part* part) {
  const std::optional<bool> verdict = fits(estimate, part);
  report::Group& group = report.section(part != nullptr ? fmt::format("On {}", part->name) : "Parts");
  group.add("part", "", name_of(part)).add("fits", "", verdict);
  std::vector<std::string> lacking, close;
  if (part != nullptr) {
    report::Table& table = group.table(
        "utilisation", "",
        {{"resource", "Resource"}, {"needed", "Needed"}, {"available", "Available"}, {"percent", "Used", "%"}});
    report::BarChart bars{"Share of the part"};
    for (const Demand& demand : demands_on(*part, estimate)) {
      table.row({demand.resource, demand.needed, demand.available,
                 std::round(1000.0 * demand.needed / demand.available) / 10});
      bars.bars.push_back({demand.resource, static_cast<double>(demand.needed), demand.available});
      if (demand.at_most > demand.available) (demand.is_short() ? lacking : close).push_back(demand.resource);
    }
    group.chart(std::move(bars));
    group.add("", "Fits", !verdict ? "unknown, as something is not costed" : *verdict ? "yes" : "no");
  }
  const std::string short_of = fmt::format("{}", fmt::join(lacking, "; "));
  group.add("short_of", lacking.empty() ? "" : "Short of", lacking.empty() ? report::Value() : short_of);
  const auto add_smallest = [&](const char* key, const std::string& label, std::string_view family) {
    const Part* smallest = smallest_part(estimate, family);
    group.add(key, "", estimate.lower_bound() ? report::Value() : name_of(smallest));
    group.add("", label + (estimate.lower_bound() ? " not ruled out" : " that fits"),
              smallest != nullptr ? smallest->name : "none");
  };
  add_smallest("smallest_part", "Smallest part", "");
  if (part != nullptr) add_smallest("smallest_in_family", fmt::format("Smallest {}", part->family), part->family);
  group.add("flash_mbit", part != nullptr ? "Configuration flash, an external chip" : "",
            part != nullptr ? part->flash_mbit() : report::Value(), "Mb");
  if (verdict == true && !close.empty())
    group.note(fmt::format("It is close: the upper end of the range does not fit, for {}.", fmt::join(close, "; ")));
  if (short_of.ends_with("I/O"))
    group.note("If the top is a block inside a larger design, its ports need no pins: use --no-pins.");
}

void add_details(report::Report& report, const Estimate& estimate, std::size_t rows) {
  add_shares(report.section(""), estimate.modules, false, rows);
  add_shares(report.section(""), estimate.lines, true, rows);
  add_remarks(report, "hints", "Hints", estimate.hints, rows);
  add_remarks(report, "optimised_away", "Registers that are optimised away", estimate.removed, rows);
}

void add_second_opinion(report::Report& report, const Estimate* estimate, const Synthesis& synthesis) {
  report::Group& group = report.section("").group("yosys", "Second opinion: Yosys synth_xilinx");
  const Totals totals = totals_of(estimate != nullptr ? estimate->cells : Cells{});
  report::Table& table =
      group.table("", "", {{"", "Resource"}, {"", estimate != nullptr ? "Model" : ""}, {"", "Yosys"}});
  const auto add = [&](const char* key, const char* label, const Amount& modelled, std::uint64_t synthesised) {
    table.row({label, modelled.value, synthesised});
    group.add(key, "", synthesised);
  };
  add("luts", "LUTs", totals.luts, synthesis.luts);
  add("ffs", "Flip-flops", totals.ffs, synthesis.ffs);
  add("bram18", "BRAM18", totals.bram18, synthesis.bram18);
  add("dsps", "DSPs", totals.dsps, synthesis.dsps);
  group.add("logic_delay_ns", "Longest logic delay, without routing", synthesis.logic_delay_ns, "ns")
      .add("wall_s", "", synthesis.wall_s);
}

}  // namespace starling::estimate
