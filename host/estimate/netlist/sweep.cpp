#include "host/estimate/netlist/sweep.hpp"

#include <algorithm>
#include <memory_resource>
#include <unordered_map>
#include <utility>

#include "host/estimate/netlist/sharing.hpp"
#include "host/estimate/netlist/tables.hpp"
#include "host/estimate/netlist/words.hpp"

namespace starling::estimate {
namespace {

// The widest operations that Vivado builds from LUTs alone, without a carry chain.
constexpr std::size_t kLutAdderBits = 4;
constexpr std::size_t kLutCounterBits = 11;
constexpr std::size_t kLutComparatorBits = 6;
constexpr std::size_t kLutInputs = 6;
constexpr std::size_t kTabledInputs = 8;

constexpr std::size_t kLeastRamBits = 2048;

constexpr int kMaxPasses = 12;
constexpr int kMaxHoldSearch = 256;
constexpr Bit kBusy = kNone - 1;

using Pins = std::array<Bit, 6>;

struct PinsHash {
  std::size_t operator()(const Pins& pins) const noexcept {
    return pins[0] + std::size_t{pins[1]} * 1'000'003 + pins[2] * 8191 + pins[3] * 127;
  }
};

/// One pass: marks what is live, then builds it again.
class Sweeper {
 public:
  Sweeper(Netlist& from, bool dissolve, bool fold_flops)
      : from_(from),
        dissolve_(dissolve),
        fold_flops_(fold_flops),
        live_(from.nodes.size()),
        needed_(from.cells.size()),
        columns_(from.memories.size()),
        copies_(from.nodes.size(), kNone) {
    for (const Bit constant : {kZero, kUnknown, kFloating}) copies_[node_of(constant)] = constant;
    to_.registers = std::move(from.registers);
    to_.reserve_like(from);
    to_.trims_adders = dissolve;
    twins_.reserve(from.flops.size());
  }

  Netlist run() {
    mark(from_.outputs);
    mark(from_.kept);
    for (const Box& box : from_.boxes) mark(box.inputs);

    for (const Bit input : from_.inputs) to_.inputs.push_back(copy(input));
    for (const Memory& memory : from_.memories) to_.memories.emplace_back(memory).writes.clear();
    for (const Flop& flop : from_.flops) {
      if (!live_[node_of(flop.q)]) count(flop, Removal::unused);
    }
    for (const std::uint32_t flop : flop_order_) copy_flop(from_.flops[flop]);
    for (std::size_t i = 0; i < from_.memories.size(); ++i) copy_writes(i);
    for (const Box& box : from_.boxes) to_.boxes.push_back({box.origin, box.cells, copy(box.inputs)});
    to_.outputs = copy(from_.outputs);
    to_.kept = copy(from_.kept);
    for (const Bit cut : cuts_) to_.kept.push_back(copies_[node_of(cut)]);
    return std::move(to_);
  }

  /// Whether another pass could find more.
  [[nodiscard]] bool unsettled() const { return unsettled_; }

 private:
  void count(const Flop& flop, Removal reason) { ++to_.registers[flop.owner].removed[static_cast<int>(reason)]; }

  void mark(const Bits& bits) {
    for (const Bit bit : bits) mark(bit);
  }

  void mark(Bit bit) {
    if (live_[node_of(bit)]) return;
    live_[node_of(bit)] = true;
    const Node& node = from_.node(bit);
    if (node.op == Op::flop) {
      const Flop& flop = from_.flops[node.in[0]];
      for (const Bit pin : {flop.d, flop.enable, flop.clock, flop.clear}) mark(pin);
      // A flip-flop follows those that feed it, so a constant runs down a whole pipeline in one pass.
      flop_order_.push_back(node.in[0]);
    } else if (node.op == Op::result) {
      mark_result(node.in[0], node_of(bit) - from_.cells[node.in[0]].first);
    } else {
      for (const Bit input : node.in) mark(input);
    }
  }

  void mark_result(std::uint32_t index, std::uint32_t position) {
    const Cell& cell = from_.cells[index];
    const std::uint32_t before = std::exchange(needed_[index], std::max(needed_[index], position + 1));
    if (cell.kind == Cell::Kind::add || cell.kind == Cell::Kind::multiply) {
      mark(cell.carry);
      for (std::uint32_t i = before; i <= position; ++i) {
        if (i < cell.a.size()) mark(cell.a[i]);
        if (i < cell.b.size()) mark(cell.b[i]);
      }
    } else if (before == 0) {
      mark(cell.a);
      mark(cell.b);
    }
    if (cell.kind != Cell::Kind::read) return;
    std::vector<bool>& columns = columns_[cell.memory];
    columns.resize(std::max<std::size_t>(columns.size(), position + 1));
    columns[position] = true;
    for (const WritePort& port : from_.memories[cell.memory].writes) {
      mark(port.address);
      for (const Bit pin : {port.clock, port.data[position], port.enables[position]}) mark(pin);
    }
  }

  Bits copy(Bits bits) {
    for (Bit& bit : bits) bit = copy(bit);
    return bits;
  }

  Bit copy(Bit bit) {
    Bit& known = copies_[node_of(bit)];
    // A combinational loop is cut where it closes, and what drove it there is kept.
    if (known == kBusy) {
      cuts_.push_back(bit & ~1U);
      return to_.add_node(Op::input);
    }
    if (known == kNone) {
      known = kBusy;
      known = build(node_of(bit));
    }
    return known ^ (bit & 1);
  }

  Bit build(std::uint32_t index) {
    const Node& node = from_.nodes[index];
    if (node.op == Op::wire) return copy(node.in[0]);
    if (node.op == Op::result) return build_cell(node.in[0], index);
    to_.origin = node.origin;
    if (node.op == Op::input) return to_.add_node(Op::input);
    if (node.op == Op::flop) return to_.add_flop(from_.flops[node.in[0]]);
    const Bit first = copy(node.in[0]);
    if (node.is_mux() && is_constant(first)) return copy(node.in[is_inverted(first) ? 1 : 2]);
    if (node.op == Op::both && first == kZero) return kZero;
    const Bit second = copy(node.in[1]), third = copy(node.in[2]);
    to_.origin = node.origin;
    if (node.is_mux()) return to_.mux(first, second, third, node.op);
    return node.op == Op::both ? to_.both(first, second) : to_.differ(first, second);
  }

  /// Whether a short look back from `bit` finds a flip-flop, perhaps behind a branch or as the top bit of a dividend.
  [[nodiscard]] bool is_registered(Bit bit, int depth = 8) const {
    const Node& node = from_.node(bit);
    if (node.op == Op::flop || depth == 0) return node.op == Op::flop;
    if (node.op == Op::wire) return is_registered(node.in[0], depth - 1);
    if (node.op == Op::branch) return is_registered(node.in[1], depth - 1) || is_registered(node.in[2], depth - 1);
    const Cell* cell = node.op == Op::result ? &from_.cells[node.in[0]] : nullptr;
    return cell != nullptr && cell->kind == Cell::Kind::divide &&
           (cell->written.a > cell->a.size() || is_registered(cell->a.back(), depth - 1));
  }

  Bit build_cell(std::uint32_t index, std::uint32_t wanted) {
    Cell& cell = from_.cells[index];
    // Vivado has built a divider before it finds that the top bits of a register never change.
    if (cell.divides() && is_registered(cell.a.back()))
      cell.written.a = std::max<std::uint32_t>(cell.written.a, cell.a.size());
    const std::size_t width = needed_[index];
    // A loop through one result would otherwise build the cell again for each of the others.
    std::fill_n(copies_.begin() + cell.first, width, kBusy);
    const bool upward = cell.kind == Cell::Kind::add || cell.kind == Cell::Kind::multiply;
    const auto operand = [&](const Bits& bits) {
      return copy(upward && bits.size() > width ? resized(bits, width) : bits);
    };
    const Bits a = operand(cell.a), b = operand(cell.b);
    const Bit carry = copy(cell.carry);
    to_.origin = from_.nodes[wanted].origin;
    to_.instance = cell.instance;
    const Bits results = cell.kind == Cell::Kind::read ? read(cell, a, width) : compute(cell, a, b, carry, width);
    for (std::size_t i = 0; i < width; ++i) copies_[cell.first + i] = results[i];
    return results[wanted - cell.first];
  }

  /// Vivado has built the carry chain before a constant comes in from outside, so it neither shrinks nor is shared.
  Bit compare_with_constant(const Bits& a, const Bits& b) {
    if (const Bit result = ripple_less(to_, a, b); is_constant(result)) return result;
    Cell chain{.kind = Cell::Kind::less, .width = 1};
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (a[i] == b[i]) continue;
      chain.a.push_back(a[i]);
      chain.b.push_back(b[i]);
    }
    return to_.add_own_cell(std::move(chain))[0];
  }

  Bits compute(const Cell& cell, const Bits& a, const Bits& b, Bit carry, std::size_t width) {
    if (cell.kind == Cell::Kind::less && all_constant(a) != all_constant(b) &&
        variables_of(all_constant(a) ? b : a).size() > kLutComparatorBits)
      return {compare_with_constant(a, b)};
    if (!dissolve_ || cell.style == Style::block || cell.style == Style::inferred)
      return apply(to_, cell, a, b, carry, width);
    Bits operands = a;
    operands.insert(operands.end(), b.begin(), b.end());
    const Bits variables = variables_of(operands);
    const bool with_constant = all_constant(a) || all_constant(b);
    if (cell.kind == Cell::Kind::add) {
      const bool small = variables.size() <= (with_constant ? kLutCounterBits : 2 * kLutAdderBits);
      if (small && !follows_multiplier(operands)) return ripple_add(to_, a, b, carry);
    } else if (cell.kind == Cell::Kind::less) {
      if (a.size() <= kLutComparatorBits) return {ripple_less(to_, a, b)};
    } else if ((cell.divides() ? std::max(variables.size(), a.size()) + cell.written.zeros : variables.size()) <=
               (cell.kind == Cell::Kind::multiply ? kLutInputs : kTabledInputs)) {
      return tabulate(cell, a, b, variables, width);
    }
    return apply(to_, cell, a, b, carry, width);
  }

  [[nodiscard]] bool follows_multiplier(const Bits& operands) const {
    return std::ranges::any_of(operands, [&](Bit bit) {
      return to_.node(bit).op == Op::result && to_.cells[to_.node(bit).in[0]].kind == Cell::Kind::multiply;
    });
  }

  Bits tabulate(const Cell& cell, const Bits& a, const Bits& b, const Bits& variables, std::size_t width) {
    std::vector<Bits> columns(width);
    for (std::size_t row = 0; row < std::size_t{1} << variables.size(); ++row) {
      const auto at_row = [&](Bits bits) {
        for (Bit& bit : bits) {
          if (!is_constant(bit)) bit = (row >> (std::ranges::find(variables, bit & ~1U) - variables.begin()) ^ bit) & 1;
        }
        return bits;
      };
      const Bits results = apply(to_, cell, at_row(a), at_row(b), kZero, width);
      for (std::size_t i = 0; i < width; ++i) columns[i].push_back(results[i]);
    }
    Bits results;
    for (const Bits& column : columns) results.push_back(look_up(to_, variables, column, Op::select));
    return results;
  }

  Bits read(const Cell& cell, const Bits& address, std::size_t width) {
    const Memory& memory = from_.memories[cell.memory];
    Cell moved = cell;
    moved.a = address;
    Bits results = to_.add_cell(std::move(moved));
    if (!memory.writes.empty() || !memory.contents->known) return results;
    const Contents& contents = *memory.contents;
    for (std::size_t column = 0; column < width; ++column) {
      const bool blank = column >= contents.columns.size() || contents.columns[column].empty();
      if (contents.columns.empty() || (blank && !memory.tied_off)) {
        results[column] = kZero;
        std::vector<bool>& blanks = to_.memories[cell.memory].blank_columns;
        blanks.resize(cell.width);
        if (live_[cell.first + column]) blanks[column] = true;
      } else if (const auto fixed = value_of(address)) {
        results[column] = contents.at(*fixed, column) ? kOne : kZero;
      } else if (dissolve_ && address.size() <= kLutInputs && memory.style != Style::block &&
                 !(memory.tied_off && memory.depth * width >= kLeastRamBits)) {
        Bits leaves(std::size_t{1} << address.size(), kUnknown);
        for (std::size_t i = 0; i < std::min(leaves.size(), memory.depth); ++i) leaves[i] = contents.at(i, column);
        results[column] = look_up(to_, address, leaves, Op::select);
      }
    }
    return results;
  }

  void copy_writes(std::size_t memory) {
    const std::vector<bool>& columns = columns_[memory];
    if (columns.empty()) return;
    for (const WritePort& port : from_.memories[memory].writes) {
      WritePort kept{copy(port.clock), copy(port.address), Bits(port.data.size(), kZero),
                     Bits(port.data.size(), kZero)};
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!columns[i]) continue;
        kept.enables[i] = copy(port.enables[i]);
        kept.data[i] = copy(port.data[i]);
      }
      const bool writes = !is_constant(kept.clock) && unsigned_width(kept.enables) != 0;
      if (writes) to_.memories[memory].writes.push_back(std::move(kept));
      to_.memories[memory].tied_off |= !writes;
      unsettled_ |= !writes;
    }
  }

  /// `a && b`, as a branch if `a` is one with an arm of 1: that arm is a reset, which the model looks for.
  Bit narrow_enable(Bit a, Bit b) {
    if (b == kOne || to_.node(a).op != Op::branch || to_.node(b).op != Op::branch) return to_.both(a, b);
    const auto x = to_.arms(a), y = to_.arms(b);
    if (x[0] != y[0]) return to_.both(a, b);
    const Bit then = to_.both(x[1], y[1]);
    return to_.mux(x[0], then, to_.both(x[2], y[2]));
  }

  static Bit constant_value(const Flop& flop) {
    const bool clears = flop.clear != kZero;
    if (flop.clear == kOne) return flop.cleared;
    const Bit start = is_binary(flop.initial) ? flop.initial : clears ? flop.cleared : kZero;
    if (clears && flop.cleared != start) return kNone;
    if (flop.enable == kZero || is_unknown(flop.d) || flop.d == start) return start;
    if (!flop.latch && is_constant(flop.clock)) return start;
    const bool free_start = !clears && !is_binary(flop.initial) && (flop.enable == kOne || flop.latch);
    return free_start && is_binary(flop.d) ? flop.d : kNone;
  }

  void copy_flop(const Flop& old) {
    Flop flop = old;
    for (Bit* pin : {&flop.d, &flop.enable, &flop.clock, &flop.clear}) *pin = copy(*pin);
    Bit& known = copies_[node_of(old.q)];
    const Bit q = known;  // Set if something that was built already reads it.
    to_.origin = from_.node(old.q).origin;
    if (q != kNone) {
      int budget = kMaxHoldSearch;
      const auto [changes, value] = split_hold(to_, flop.d, q, budget);
      flop.enable = narrow_enable(flop.enable, changes);
      flop.d = value;
    }

    // The bits of a register share their enable, so it is examined once.
    if (dissolve_ && flop.enable != last_enable_.first)
      last_enable_ = {flop.enable, is_contradiction(to_, flop.enable) ? kZero : flop.enable};
    if (dissolve_) flop.enable = last_enable_.second;

    Bit same = kNone;
    if (fold_flops_ && !to_.registers[flop.owner].keep) {
      same = flop.latch && flop.enable == kOne ? flop.d : constant_value(flop);
      if (same != kNone) count(flop, Removal::constant);
      const std::array pins{flop.d, flop.enable, flop.clock, flop.clear, flop.cleared, Bit{flop.initial == kOne}};
      if (const auto twin = twins_.find(pins); same == kNone && twin != twins_.end()) {
        same = twin->second;
        count(flop, Removal::duplicate);
      }
      if (same == kNone) twins_[pins] = copy(old.q);
    }
    if (same == kNone) {
      flop.q = copy(old.q);
      to_.flops[to_.node(flop.q).in[0]] = flop;
      return;
    }
    unsettled_ = true;
    known = same;
    if (q == kNone) return;
    to_.flops[to_.node(q).in[0]] = {.q = kZero, .owner = kNone};
    to_.nodes[node_of(q)] = {Op::wire, to_.origin, {same, kZero, kZero}};
  }

  Netlist& from_;
  Netlist to_;
  bool dissolve_;
  bool fold_flops_;  ///< That leaves wires behind, so the last pass does none.
  bool unsettled_ = false;
  std::vector<bool> live_;
  std::vector<std::uint32_t> needed_;       ///< For each cell, how many of its low results.
  std::vector<std::vector<bool>> columns_;  ///< For each memory, those that are read.
  std::vector<std::uint32_t> flop_order_;
  Bits copies_;
  Bits cuts_;
  std::pair<Bit, Bit> last_enable_{kOne, kOne};  ///< An enable, and what it comes to.
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_map<Pins, Bit, PinsHash> twins_{&arena_};
};

/// Drops the records of flip-flops that became wires.
void compact_flops(Netlist& net) {
  std::erase_if(net.flops, [](const Flop& flop) { return flop.owner == kNone; });
  for (std::size_t i = 0; i < net.flops.size(); ++i) net.nodes[node_of(net.flops[i].q)].in[0] = i;
}

Netlist settle(Netlist net, int least_passes, bool dissolve) {
  for (int pass = 1;; ++pass) {
    const bool last_chance = pass >= kMaxPasses;
    Sweeper sweeper(net, dissolve, !last_chance);
    Netlist swept = sweeper.run();
    const bool again = sweeper.unsettled() || pass < least_passes;
    net = std::move(swept);
    compact_flops(net);
    if (!again || last_chance) return net;
  }
}

}  // namespace

// The first pass's marks are made before its constants are known, so only a second one drops what those made dead.
Netlist sweep(Netlist net) { return settle(std::move(net), 2, false); }

Netlist sweep_for_mapping(Netlist net, const Origins& origins) {
  net = sweep(std::move(net));
  // Once two adders are one, the products before them are in branches.
  for (int round = 0; round < 2 && share_operators(net, origins); ++round) net = sweep(std::move(net));
  net = settle(std::move(net), 2, true);
  return tabulate_dense_logic(net) ? settle(std::move(net), 1, true) : std::move(net);
}

void tabulate_if_smaller(Netlist& net) {
  if (net.inputs.size() > kTabledInputs || net.inputs.size() <= kLutInputs) return;
  Netlist swept = sweep(net);
  if (!swept.flops.empty()) return;
  swept = settle(std::move(swept), 1, true);
  if (tabulate_dense_logic(swept)) net = sweep(std::move(swept));
}

}  // namespace starling::estimate
