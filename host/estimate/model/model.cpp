#include "host/estimate/model/model.hpp"

#include <algorithm>

#include "host/estimate/model/fabric.hpp"
#include "host/estimate/netlist/sweep.hpp"

namespace starling::estimate {
namespace {

std::vector<Remark> removed_registers(const Netlist& net, const Origins& origins) {
  static constexpr std::array kReasons = {"no output depends on them", "they never change",
                                          "they repeat another register"};
  std::map<std::tuple<Origin, std::string, std::size_t>, std::uint64_t> bits;
  for (const Register& each : net.registers) {
    for (std::size_t reason = 0; reason < kReasons.size() && !each.temporary; ++reason) {
      if (each.removed[reason] > 0) bits[{each.origin, each.name, reason}] += each.removed[reason];
    }
  }
  std::vector<std::pair<std::uint64_t, Remark>> found;
  for (const auto& [key, count] : bits) {
    const auto& [origin, name, reason] = key;
    std::string text = std::to_string(count);
    text.append(count == 1 ? " flip-flop of '" : " flip-flops of '")
        .append(name)
        .append("': ")
        .append(kReasons[reason]);
    found.emplace_back(count, origins.remark(origin, text));
  }
  std::ranges::stable_sort(found, std::greater{}, [](const auto& entry) { return entry.first; });
  std::vector<Remark> remarks;
  remarks.reserve(found.size());
  for (auto& [count, remark] : found) remarks.push_back(std::move(remark));
  return remarks;
}

void sort_without_repeats(std::vector<Remark>& remarks) {
  std::ranges::sort(remarks);
  remarks.erase(std::unique(remarks.begin(), remarks.end()), remarks.end());
}

}  // namespace

Estimate estimate_design(Design design, MemoryRoom room) {
  Estimate estimate = std::move(design.findings);
  Netlist net = sweep_for_mapping(std::move(design.net), design.origins);
  estimate.removed = removed_registers(net, design.origins);
  const std::vector<Cells> by_origin = Fabric(net, design.origins, estimate).count(room);

  std::map<std::string, Cells> by_module;
  for (std::size_t i = 0; i < by_origin.size(); ++i) {
    if (by_origin[i] == Cells{}) continue;
    Share line = design.origins.places()[i];
    if (line.module.empty()) line.module = estimate.top;
    line.instances = design.instances[line.module];
    line.cells = by_origin[i];
    by_module[line.module] += line.cells;
    estimate.cells += line.cells;
    estimate.lines.push_back(std::move(line));
  }
  for (const auto& [module, count] : design.instances) {
    estimate.modules.push_back({.module = module, .instances = count, .cells = by_module[module]});
  }
  sort_without_repeats(estimate.hints);
  sort_without_repeats(estimate.uncosted);
  return estimate;
}

}  // namespace starling::estimate
