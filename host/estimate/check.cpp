#include "host/estimate/check.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "host/estimate/calibration.hpp"
#include "host/estimate/files.hpp"
#include "host/estimate/vivado_log.hpp"
#include "host/estimate/yosys.hpp"
#include "starling/error.hpp"

namespace starling::estimate {
namespace {

struct Case {
  VivadoResult vivado;
  std::string name;
  std::string group;  ///< The first-level folder.
  std::string problem;
  std::optional<Cells> cells;  ///< Only if nothing was left out.
  bool read = false;
  bool has_log = false;
  bool differs = false;  ///< From the design in that log.
  Totals totals;
  double cpu_s = 0;
  std::optional<Synthesis> yosys;
  double yosys_s = 0;
};

using Cases = std::vector<const Case*>;

double signed_error(std::uint64_t estimated, std::uint64_t actual) {
  return 100 * (static_cast<double>(estimated) - static_cast<double>(actual)) /
         std::max(static_cast<double>(actual), 1.0);
}

/// By linear interpolation. NaN for no values.
double percentile(std::vector<double> values, double share) {
  if (values.empty()) return NAN;
  std::ranges::sort(values);
  const double place = share * (values.size() - 1);
  return std::lerp(values[std::floor(place)], values[std::ceil(place)], place - std::floor(place));
}

/// Both the model and Yosys run as children. Unlike wall time, this does not depend on the machine's load.
double children_cpu_s() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

bool holds_sources(const std::filesystem::path& path) {
  const auto is_source = [](const std::filesystem::path& file) { return kind_of(file) == FileKind::verilog; };
  return std::filesystem::is_directory(path) && !is_generated(path.filename()) &&
         std::ranges::any_of(files_below(path, is_generated), is_source);
}

std::string group_of(const VivadoResult& vivado, const std::filesystem::path& folder) {
  return vivado.report.lexically_relative(folder).begin()->string();
}

/// In a `collection`, each first-level folder is somebody else's, so a design's sources are looked for only in its own.
Case run_case(const VivadoResult& vivado, const std::filesystem::path& folder, bool collection,
              const CheckOptions& options) {
  Case result{vivado, vivado.report.lexically_relative(folder).string(), group_of(vivado, folder)};
  try {
    Sources sources = sources_behind(vivado, collection ? folder / result.group : folder);
    const double start = children_cpu_s();
    const Estimate estimate = estimate_rtl(sources);
    result.cpu_s = children_cpu_s() - start;
    result.read = true;
    result.totals = totals_of(estimate.cells);
    if (estimate.lower_bound()) result.problem = "lower bound: " + estimate.uncosted[0].text;
    if (!estimate.lower_bound()) result.cells = estimate.cells;
    const std::filesystem::path log = find_synthesis_log(vivado.report, vivado.top);
    result.has_log = !log.empty();
    if (const std::string difference = log.empty() ? "" : difference_from_log(log, estimate, vivado.ffs);
        !difference.empty()) {
      result.differs = true;
      if (result.cells) result.problem = "not the design in the log: " + difference;
    }
    sources.files = estimate.files;
    if (options.yosys_seconds > 0 && result.cells && !result.differs) {
      result.yosys = synthesise(sources, {false, std::chrono::seconds(options.yosys_seconds)});
      result.yosys_s = children_cpu_s() - start - result.cpu_s;
    }
  } catch (const Error& error) {
    result.problem = error.what();
  }
  return result;
}

Calibration fit(const Cases& cases) {
  std::vector<Sample> samples;
  for (const Case* each : cases)
    samples.push_back({each->cells.value_or(Cells{}), each->vivado.luts, each->vivado.slices.value_or(0)});
  return fit_calibration(samples);
}

void refit(std::vector<Case>& all, const Cases& whole, report::Report& report) {
  std::map<std::string, Calibration> without;
  for (Case& each : all) {
    if (!each.cells) continue;
    if (!without.contains(each.group)) {
      Cases others = whole;
      std::erase_if(others, [&](const Case* other) { return other->group == each.group; });
      without[each.group] = fit(others);
    }
    each.totals = totals_of(*each.cells, without[each.group]);
  }
  const Calibration fitted = fit(whole);
  report.section("")
      .group("constants", fmt::format("Constants fitted to all; the errors leave each of the {} folders out in turn",
                                      without.size()))
      .add("per_mapped_lut", "Per mapped LUT", fitted.per_mapped_lut)
      .add("per_lut_pair", "Share of LUT pairs formed", fitted.per_lut_pair)
      .add("slices_per_lut", "Slices per LUT", fitted.slices_per_lut)
      .add("slices_per_ff", "Slices per flip-flop", fitted.slices_per_ff)
      .add("slices_per_carry4", "Slices per CARRY4", fitted.slices_per_carry4);
}

/// What an estimator says of one design.
struct Figures {
  std::uint64_t luts = 0, ffs = 0, bram18 = 0, dsps = 0;
  std::optional<std::uint64_t> slices;
};

Figures modelled(const Case& each) {
  const Totals& totals = each.totals;
  return {totals.luts.value, totals.ffs.value, totals.bram18.value, totals.dsps.value, totals.slices.value};
}

Figures synthesised(const Case& each) {
  const Synthesis yosys = each.yosys.value_or(Synthesis{});
  return {yosys.luts, yosys.ffs, yosys.bram18, yosys.dsps};
}

void add_errors(report::Table& table, const std::string& label, const Cases& cases,
                Figures (*figures_of)(const Case&)) {
  if (cases.empty()) return;
  std::vector<double> luts, ffs, slices;
  std::array<std::uint32_t, 2> brams{}, dsps{};
  const auto tally = [](std::array<std::uint32_t, 2>& counts, std::uint64_t estimated, std::uint64_t actual) {
    counts[0] += estimated == actual && actual > 0 ? 1 : 0;
    counts[1] += estimated + actual > 0 ? 1 : 0;
  };
  for (const Case* each : cases) {
    const Figures figures = figures_of(*each);
    const VivadoResult& vivado = each->vivado;
    luts.push_back(std::abs(signed_error(figures.luts, vivado.luts)));
    if (figures.ffs + vivado.ffs > 0) ffs.push_back(std::abs(signed_error(figures.ffs, vivado.ffs)));
    if (figures.slices && vivado.slices) slices.push_back(std::abs(signed_error(*figures.slices, *vivado.slices)));
    tally(brams, figures.bram18, vivado.bram18);
    tally(dsps, figures.dsps, vivado.dsps);
  }
  const auto error = [](const std::vector<double>& values, double share) {
    return values.empty() ? report::Value() : report::Value(std::round(10 * percentile(values, share)) / 10);
  };
  table.row({label, cases.size(), error(luts, 0.5), error(luts, 0.9), error(ffs, 0.5), error(slices, 0.5), brams[0],
             brams[1], dsps[0], dsps[1]});
}

Cases those(Cases cases, const std::function<bool(const Case&)>& wanted) {
  std::erase_if(cases, [&](const Case* each) { return !wanted(*each); });
  return cases;
}

/// The largest design of each first-level folder.
Cases one_for_each_folder(const Cases& cases) {
  return those(cases, [&](const Case& each) {
    return std::ranges::none_of(cases, [&](const Case* other) {
      return other->group == each.group &&
             std::tie(other->vivado.luts, other->name) > std::tie(each.vivado.luts, each.name);
    });
  });
}

void add_summary(report::Group& group, const Cases& whole, const Cases& costed) {
  report::Table& table = group.table("errors", "Error against Vivado, of the designs that were costed in full",
                                     {{"set", "Designs"},
                                      {"designs", "Count"},
                                      {"luts_median", "LUTs, median", "%"},
                                      {"luts_p90", "90th", "%"},
                                      {"ffs_median", "FFs, median", "%"},
                                      {"slices_median", "Slices, median", "%"},
                                      {"bram_exact", "BRAM exact"},
                                      {"bram_used", "of"},
                                      {"dsp_exact", "DSP exact"},
                                      {"dsp_used", "of"}});
  add_errors(table, "all", whole, modelled);
  add_errors(table, "below 500 LUTs", those(whole, [](const Case& each) { return each.vivado.luts < 500; }), modelled);
  add_errors(table, "500 to 5,000 LUTs",
             those(whole, [](const Case& each) { return each.vivado.luts >= 500 && each.vivado.luts <= 5000; }),
             modelled);
  add_errors(table, "above 5,000 LUTs", those(whole, [](const Case& each) { return each.vivado.luts > 5000; }),
             modelled);
  add_errors(table, "the largest of each folder", one_for_each_folder(whole), modelled);
  add_errors(table, "that agree with Vivado's log", those(whole, &Case::has_log), modelled);
  if (costed.size() > whole.size()) add_errors(table, "all, with those that differ from it", costed, modelled);
  const Cases both = those(whole, [](const Case& each) { return each.yosys.has_value(); });
  add_errors(table, "that Yosys finished: the model", both, modelled);
  add_errors(table, "that Yosys finished: Yosys", both, synthesised);

  report::Group& held = group.group("range_holds", "Designs whose stated range holds Vivado's figure");
  const auto add_held = [&](const char* key, const char* label, Amount Totals::*amount, auto actual) {
    double inside = 0, count = 0;
    for (const Case* each : whole) {
      const std::optional<std::uint64_t> figure = each->vivado.*actual;
      const Amount& stated = each->totals.*amount;
      if (!figure || *figure + stated.value == 0) continue;
      count += 1;
      inside += stated.low <= *figure && *figure <= stated.high ? 1 : 0;
    }
    if (count > 0) held.add(key, label, std::lround(100 * inside / count), "%");
  };
  add_held("luts", "LUTs", &Totals::luts, &VivadoResult::luts);
  add_held("ffs", "Flip-flops", &Totals::ffs, &VivadoResult::ffs);
  add_held("slices", "Slices", &Totals::slices, &VivadoResult::slices);
  add_held("bram18", "BRAM", &Totals::bram18, &VivadoResult::bram18);
  add_held("dsps", "DSPs", &Totals::dsps, &VivadoResult::dsps);

  if (both.empty()) return;
  std::vector<double> ratios;
  double ours = 0, theirs = 0;
  for (const Case* each : both) {
    ratios.push_back(each->yosys_s / each->cpu_s);
    ours += each->cpu_s;
    theirs += each->yosys_s;
  }
  group.add("speedup_median", "Faster than Yosys, median", percentile(ratios, 0.5), "x")
      .add("speedup_sum", "Faster than Yosys, in sum", theirs / ours, "x");
}

void add_designs(report::Group& group, const std::vector<Case>& all) {
  report::Table& table = group.table("designs", "Each estimate, followed by Vivado's figure",
                                     {{"report", ""},
                                      {"folder", "Folder"},
                                      {"top", "Top"},
                                      {"luts", "LUTs"},
                                      {"vivado_luts", "V."},
                                      {"lut_error", "Error", "%"},
                                      {"ffs", "FFs"},
                                      {"vivado_ffs", "V."},
                                      {"slices", "Slices"},
                                      {"vivado_slices", "V."},
                                      {"bram18", "BRAM18"},
                                      {"vivado_bram18", "V."},
                                      {"dsps", "DSPs"},
                                      {"vivado_dsps", "V."},
                                      {"control_sets", ""},
                                      {"carry4", ""},
                                      {"cpu_s", ""},
                                      {"yosys_s", ""},
                                      {"problem", ""}});
  for (const Case& each : all) {
    const VivadoResult& vivado = each.vivado;
    const Figures ours = modelled(each);
    const auto shown = [&](const auto& value) { return each.read ? report::Value(value) : report::Value(); };
    table.row({each.name, each.group, vivado.top, shown(ours.luts), vivado.luts,
               shown(std::lround(signed_error(ours.luts, vivado.luts))), shown(ours.ffs), vivado.ffs,
               shown(ours.slices), vivado.slices, shown(ours.bram18), vivado.bram18, shown(ours.dsps), vivado.dsps,
               each.cells.value_or(Cells{}).control_sets, each.cells.value_or(Cells{}).carry4, shown(each.cpu_s),
               each.yosys ? report::Value(each.yosys_s) : report::Value(), each.problem});
  }
  for (const Case& each : all) {
    if (!each.problem.empty()) group.note(each.name + ": " + each.problem);
  }
}

}  // namespace

report::Report check_folder(const std::filesystem::path& folder, const CheckOptions& options) {
  std::vector<std::string> unread;
  const std::vector<VivadoResult> results = find_vivado_results(folder, unread);
  if (results.empty() && !unread.empty()) throw InputError(unread[0]);
  if (results.empty())
    throw InputError(folder.string() + ": no Vivado utilisation report of a 7-series design is below it");
  if (!can_read_rtl()) (void)estimate_rtl({});
  std::set<std::string> groups;
  for (const VivadoResult& result : results) groups.insert(group_of(result, folder));
  // Vivado's folders and a flow's output folders hold reports of the sources around them.
  std::erase_if(groups, [&](const std::string& group) { return !holds_sources(folder / group); });
  std::vector<Case> all;
  for (const VivadoResult& result : results) {
    all.push_back(run_case(result, folder, groups.size() > 1 && groups.contains(group_of(result, folder)), options));
    if (options.progress) options.progress(static_cast<double>(all.size()) / results.size());
  }
  Cases costed;
  for (const Case& each : all) {
    if (each.cells) costed.push_back(&each);
  }
  const Cases whole = those(costed, std::not_fn(&Case::differs));
  report::Report report;
  if (options.refit) refit(all, whole, report);
  add_designs(report.section(""), all);
  report::Group& summary = report.section("Summary");
  for (const std::string& cause : unread) summary.note(cause);
  summary.add("found", "Designs found", all.size())
      .add("read", "Read", std::ranges::count(all, true, &Case::read))
      .add("costed", "Costed in full", costed.size())
      .add("differ", "Of those, not the design in Vivado's log", costed.size() - whole.size());
  add_summary(summary, whole, costed);
  return report;
}

}  // namespace starling::estimate
