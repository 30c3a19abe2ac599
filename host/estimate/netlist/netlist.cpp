#include "host/estimate/netlist/netlist.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/estimate/shapes.hpp"
#include "starling/error.hpp"

namespace starling::estimate {
namespace {

/// Vivado dissolves a module with fewer operators and registers into its parent.
constexpr std::size_t kLeastKeptOperators = 8;

std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 29);
}

/// Gates take x and z as zero.
Bit settled(Bit bit) { return is_constant(bit) ? bit & 1 : bit; }

void check_size(std::size_t nodes) {
  if (nodes > kMaxNodes) throw InputError("the design passes the limit of " + std::to_string(kMaxNodes) + " gates");
}

}  // namespace

bool Contents::at(std::uint64_t address, std::size_t column) const {
  return column < columns.size() && address / 64 < columns[column].size() &&
         (columns[column][address / 64] >> (address % 64) & 1) != 0;
}

void Contents::set(std::uint64_t address, std::size_t column, bool value) {
  if (at(address, column) == value) return;
  if (column >= columns.size()) columns.resize(column + 1);
  if (address / 64 >= columns[column].size()) columns[column].resize(address / 64 + 1);
  columns[column][address / 64] ^= std::uint64_t{1} << (address % 64);
}

bool Cell::takes_dsps() const {
  const bool inferred = style == Style::inferred && width + written.zeros >= kLeastDspResult;
  return kind == Kind::multiply && (style == Style::block || inferred);
}

Bits Cell::results() const {
  Bits bits(width);
  for (std::uint32_t i = 0; i < width; ++i) bits[i] = bit_of(first + i);
  return bits;
}

Netlist::Netlist() : nodes(node_of(kFloating) + 1), gate_table_(256) {}

Bit Netlist::add_node(Op op, Bit first) {
  check_size(nodes.size());
  nodes.push_back({op, origin, {first, kZero, kZero}});
  return bit_of(nodes.size() - 1);
}

Bit Netlist::add_flop(Flop flop) {
  flop.q = add_node(Op::flop, flops.size());
  flops.push_back(flop);
  return flop.q;
}

Bits Netlist::add_cell(Cell cell) {
  cell.instance = cell.kind == Cell::Kind::less || cell.divides() ? instance : 0;
  std::uint64_t hash = mix(cell.memory, cell.instance);
  for (const Bit bit : cell.a) hash = mix(hash, bit);
  for (const Bit bit : cell.b) hash = mix(hash, bit);
  for (auto [same, end] = cells_by_hash_.equal_range(hash); same != end; ++same) {
    if (cells[same->second].key() == cell.key()) return cells[same->second].results();
  }
  cells_by_hash_.emplace(hash, cells.size());
  return add_own_cell(std::move(cell));
}

Bits Netlist::add_own_cell(Cell cell) {
  cell.first = nodes.size();
  for (std::uint32_t i = 0; i < cell.width; ++i) add_node(Op::result, cells.size());
  return cells.emplace_back(std::move(cell)).results();
}

void Netlist::reserve_like(const Netlist& other) {
  nodes.reserve(other.nodes.size() + other.nodes.size() / 8);
  flops.reserve(other.flops.size());
  cells.reserve(other.cells.size());
  if (gates_ == 0)
    gate_table_.resize(std::max(gate_table_.size(), std::bit_ceil(2 * (other.gates_ + other.gates_copied_))));
}

// A gate is first tried in a few slots that follow from its newest input. Gates that are built together then lie
// together, and a large design does not pay a cache miss for each.
std::uint32_t& Netlist::slot_for(Op op, const std::array<Bit, 3>& in) {
  constexpr std::size_t kNearSlots = 4;
  const std::size_t mask = gate_table_.size() - 1;
  const std::size_t hash = mix(mix(in[0], std::uint64_t{in[1]} << 32 | in[2]), 0);
  const std::size_t near = std::max({in[0], in[1], in[2]}) + (hash >> 58);
  for (std::size_t probe = 0;; ++probe) {
    std::uint32_t& slot = gate_table_[((probe < kNearSlots ? near : hash) + probe) & mask];
    const Node& held = nodes[slot];
    if (slot == 0 || (held.in[0] == in[0] && held.in[1] == in[1] && held.in[2] == in[2] && held.op == op)) return slot;
  }
}

Bit Netlist::gate(Op op, const std::array<Bit, 3>& in) {
  if (2 * gates_ > gate_table_.size()) {
    for (const std::uint32_t old : std::exchange(gate_table_, std::vector<std::uint32_t>(4 * gate_table_.size()))) {
      if (old != 0) slot_for(nodes[old].op, nodes[old].in) = old;
    }
  }
  std::uint32_t& slot = slot_for(op, in);
  if (slot == 0) {
    slot = node_of(add_node(op));
    nodes.back().in = in;
    ++gates_;
  }
  return bit_of(slot);
}

Bit Netlist::both(Bit a, Bit b) {
  a = settled(a);
  b = settled(b);
  if (a > b) std::swap(a, b);
  if (a == kZero || a == invert(b)) return kZero;
  if (a == kOne || a == b) return b;
  if (const Node& inner = node(b); inner.op == Op::both) {
    if (inner.in[0] == invert(a) || inner.in[1] == invert(a)) return is_inverted(b) ? a : kZero;
    if (!is_inverted(b) && (inner.in[0] == a || inner.in[1] == a)) return b;
  }
  return gate(Op::both, {a, b, kZero});
}

Bit Netlist::differ(Bit a, Bit b) {
  const Bit inversion = (a ^ b) & 1;
  a = settled(a) & ~1U;
  b = settled(b) & ~1U;
  if (a > b) std::swap(a, b);
  if (a == b) return inversion;
  return (a == kZero ? b : gate(Op::differ, {a, b, kZero})) ^ inversion;
}

Bit Netlist::mux(Bit condition, Bit then, Bit otherwise, Op op) {
  condition = settled(condition);
  if (is_inverted(condition)) {
    condition = invert(condition);
    std::swap(then, otherwise);
  }
  if (condition == kZero || then == otherwise || is_unknown(then)) return otherwise;
  if (is_unknown(otherwise)) return then;
  if (node(then).is_mux() && node(then).in[0] == condition) then = arms(then)[1];
  if (node(otherwise).is_mux() && node(otherwise).in[0] == condition) otherwise = arms(otherwise)[2];
  if (node_of(then) == node_of(condition)) then = is_inverted(then) ? kZero : kOne;
  if (node_of(otherwise) == node_of(condition)) otherwise = is_inverted(otherwise) ? kOne : kZero;
  if (then == otherwise) return then;
  if (is_binary(then) && is_binary(otherwise)) return condition ^ otherwise;
  return gate(op, {condition, then, otherwise});
}

std::array<Bit, 3> Netlist::arms(Bit bit) const {
  const auto& in = node(bit).in;
  return {in[0], in[1] ^ (bit & 1), in[2] ^ (bit & 1)};
}

const Flop* Netlist::flop_at(Bit bit) const {
  return !is_inverted(bit) && node(bit).op == Op::flop ? &flops[node(bit).in[0]] : nullptr;
}

void Netlist::for_each_pin(const std::function<void(Bit, std::uint32_t)>& each) const {
  const auto all = [&](const Bits& bits, std::uint32_t reader = kNone) {
    for (const Bit bit : bits) each(bit, reader);
  };
  all(outputs);
  all(kept);
  for (const Box& box : boxes) all(box.inputs);
  for (const Flop& flop : flops) {
    each(flop.d, node_of(flop.q));
    for (const Bit pin : {flop.enable, flop.clock, flop.clear, flop.reset}) each(pin, kNone);
  }
  for (const Memory& memory : memories) {
    for (const WritePort& port : memory.writes) {
      for (const Bits* pins : {&port.address, &port.data, &port.enables}) all(*pins);
    }
  }
  for (const Cell& cell : cells) {
    all(cell.a, cell.first);
    all(cell.b, cell.first);
    each(cell.carry, cell.first);
  }
}

Bits Netlist::instantiate(const Netlist& child, const Bits& child_inputs) {
  check_size(nodes.size() + child.nodes.size());
  const std::uint32_t constants = node_of(kFloating) + 1;
  const std::uint32_t offset = nodes.size() - constants;
  gates_copied_ += child.gates_ + child.gates_copied_;
  const auto move = [&](Bit& bit) { bit += is_constant(bit) ? 0 : bit_of(offset); };
  const auto moved = [&](Bits bits) {
    for (Bit& bit : bits) move(bit);
    return bits;
  };

  for (std::size_t i = constants; i < child.nodes.size(); ++i) {
    Node& copy = nodes.emplace_back(child.nodes[i]);
    if (copy.op == Op::flop || copy.op == Op::result) {
      copy.in[0] += copy.op == Op::flop ? flops.size() : cells.size();
    } else {
      for (Bit& bit : copy.in) move(bit);
    }
  }
  for (std::size_t i = 0; i < child.inputs.size(); ++i) {
    nodes[node_of(child.inputs[i]) + offset] = {Op::wire, origin, {child_inputs[i], kZero, kZero}};
  }
  for (Flop flop : child.flops) {
    for (Bit* pin : {&flop.q, &flop.d, &flop.enable, &flop.clock, &flop.clear}) move(*pin);
    flop.owner += registers.size();
    flops.push_back(flop);
  }
  const std::uint32_t first_instance = last_instance_ + 1;
  const bool dissolves = child.cells.size() + child.registers.size() < kLeastKeptOperators;
  for (const Cell& cell : child.cells) {
    Cell& copy = cells.emplace_back(cell);
    if (!dissolves || copy.instance != 0) copy.instance += first_instance;
    last_instance_ = std::max(last_instance_, copy.instance);
    copy.a = moved(std::move(copy.a));
    copy.b = moved(std::move(copy.b));
    move(copy.carry);
    copy.first += offset;
    copy.memory += cell.kind == Cell::Kind::read ? memories.size() : 0;
  }
  for (const Memory& memory : child.memories) {
    for (WritePort& port : memories.emplace_back(memory).writes) {
      move(port.clock);
      port = {port.clock, moved(port.address), moved(port.data), moved(port.enables)};
    }
  }
  for (const Box& box : child.boxes) boxes.push_back({box.origin, box.cells, moved(box.inputs)});
  for (const Bit bit : moved(child.kept)) kept.push_back(bit);
  registers.insert(registers.end(), child.registers.begin(), child.registers.end());
  return moved(child.outputs);
}

Origin Origins::intern(const std::string& module, const std::string& file, std::uint32_t line) {
  const auto [entry, added] = index_.try_emplace({line, module, file}, places_.size());
  if (added) places_.push_back({.module = module, .file = file, .line = line});
  return entry->second;
}

Remark Origins::remark(Origin origin, std::string text) const {
  return {places_[origin].file, places_[origin].line, std::move(text)};
}

}  // namespace starling::estimate
