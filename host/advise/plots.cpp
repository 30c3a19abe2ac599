#include "host/advise/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/advise/device_model.hpp"

namespace starling::advise {

using report::Plot;
using Style = Plot::Series::Style;

Plot roofline(std::span<const Advice> advice, const Target& target) {
  Plot plot{"Roofline",
            {"Operations for each byte, in the link's busier direction", true},
            {"Billions of operations a second", true}};
  Plot::Series cpu{"on this CPU, measured", Style::points};
  Plot::Series card{"on the card, modelled", Style::points};
  const Region* first = nullptr;
  double least = 0.1;
  double most = 10;
  for (const auto& [region, verdict] : advice) {
    const double ops = region->work.ops.total();
    const double intensity = ops / std::max<double>(1, std::max(region->work.moved_in, region->work.moved_out));
    if (ops == 0 || region->incomplete) continue;
    if (first == nullptr) first = region;
    least = std::min(least, intensity);
    most = std::max(most, intensity);
    cpu.points.push_back({intensity, ops / region->work.cpu_ms / 1e6, region->name});
    card.points.push_back({intensity, ops / (verdict.device_ms + verdict.launches_ms) / 1e6, region->name});
  }
  if (first == nullptr) return plot;
  const DeviceModel model(target);
  const double link = std::max(model.link_in().gbps, model.link_out().gbps);
  const double peak = first->work.ops.total() / model.operator_ns(first->work.ops);
  const double ridge = peak / link;
  least = std::min(least, ridge / 2);
  plot.series = {cpu,
                 card,
                 {fmt::format("the link, {:.2g} GB/s", link), Style::line, {{least, least * link}, {ridge, peak}}},
                 {"the part, with the operators of " + first->name,
                  Style::line,
                  {{ridge, peak}, {2 * std::max(most, ridge), peak}}}};
  return plot;
}

Plot amdahl(std::span<const Advice> advice) {
  Plot plot{"Amdahl's law", {"The region's speed-up", true}, {"The program's speed-up"}};
  for (const auto& [region, verdict] : advice) {
    if (region->incomplete) continue;
    const double share = region->time_share;
    Plot::Series& curve =
        plot.series.emplace_back(Plot::Series{fmt::format("{}, {:.0f}% of the time", region->name, 100 * share)});
    for (int step = -10; step <= 20; ++step) {
      const double speedup = std::pow(10, step / 10.0);
      curve.points.push_back({speedup, 1 / (1 - share + share / speedup)});
    }
    curve.points.push_back({verdict.speedup, verdict.program_speedup, fmt::format("{:.3g}x", verdict.program_speedup)});
    std::ranges::sort(curve.points, {}, &Plot::Point::x);
  }
  return plot;
}

}  // namespace starling::advise
