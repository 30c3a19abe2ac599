#include "host/estimate/model/fabric.hpp"

#include <utility>

#include "host/estimate/model/mapper.hpp"

namespace starling::estimate {

Fabric::Fabric(Netlist& net, const Origins& origins, Estimate& estimate)
    : net_(net),
      origins_(origins),
      estimate_(estimate),
      by_origin_(origins.places().size()),
      cell_built_(net.cells.size()),
      flops_built_(net.registers.size()) {}

std::vector<Cells> Fabric::count(MemoryRoom room) {
  separate_resets();
  factor_enables();
  for (const Flop& flop : net_.flops) ++enable_loads_[flop.enable];
  users_ = Users(net_);
  claims_.assign(net_.nodes.size(), kNone);
  claim_memories(room);
  claim_dsps();
  claim_moving_taps();
  claim_shift_registers();

  for (const Bit output : net_.outputs) {
    // A tristate buffer takes the condition and the value apart.
    const auto [condition, then, otherwise] = net_.arms(output);
    if (net_.node(output).is_mux() && (is_floating(then) || is_floating(otherwise))) {
      visit(condition);
      roots_.push_back(condition);
      need({then, otherwise});
    } else {
      need(output);
    }
  }
  need(net_.kept);
  for (const Box& box : net_.boxes) {
    by_origin_[box.origin] += box.cells;
    need(box.inputs);
  }
  while (!pending_.empty()) {
    const std::uint32_t node = pending_.back();
    pending_.pop_back();
    build(node);
  }
  count_state_machines();
  map_logic(net_, roots_, chain_inputs_, by_origin_);
  return std::move(by_origin_);
}

void Fabric::claim(const Bits& bits, std::function<void()> builder) {
  for (const Bit bit : bits) {
    if (!is_constant(bit)) claims_[node_of(bit)] = builders_.size();
  }
  builders_.push_back(std::move(builder));
}

void Fabric::need(Bit bit) {
  if (is_constant(bit)) return;
  visit(bit);
  if (net_.node(bit).is_gate()) {
    roots_.push_back(bit);
  } else if (is_inverted(bit) && inverters_.insert(bit).second) {
    cells_of(bit).mapped_luts += 1;
  }
}

void Fabric::need(const Bits& bits) {
  for (const Bit bit : bits) need(bit);
}

void Fabric::visit(Bit bit) {
  if (node_of(bit) >= visited_.size()) visited_.resize(net_.nodes.size());
  if (visited_[node_of(bit)]) return;
  visited_[node_of(bit)] = true;
  pending_.push_back(node_of(bit));
}

void Fabric::build(std::uint32_t index) {
  const Node node = net_.nodes[index];
  net_.origin = node.origin;
  if (node.is_gate()) {
    for (const Bit input : node.in) visit(input);
  } else if (index < claims_.size() && claims_[index] != kNone) {
    if (const auto builder = std::exchange(builders_[claims_[index]], nullptr)) builder();
  } else if (node.op == Op::flop) {
    build_flop(net_.flops[node.in[0]]);
  } else if (node.op == Op::result && !cell_built_[node.in[0]]) {
    cell_built_[node.in[0]] = true;
    build_cell(net_.cells[node.in[0]]);
  }
}

void Fabric::hint(Origin origin, std::string text) {
  estimate_.hints.push_back(origins_.remark(origin, std::move(text)));
}

}  // namespace starling::estimate
