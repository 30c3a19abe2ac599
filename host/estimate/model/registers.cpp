// Flip-flops: their control pins, and state machines.
#include <algorithm>
#include <bit>

#include "host/estimate/model/fabric.hpp"

namespace starling::estimate {
namespace {

/// An enable or a synchronous reset with fewer loads goes into the LUT before the flip-flop.
constexpr std::uint32_t kControlLoads = 4;
constexpr int kMaxResetTerms = 4;
constexpr int kMaxEnableBranches = 32;
constexpr std::size_t kLeastEnableFamily = 4;

/// In Vivado's logs, most machines of 3 states are one-hot, and most of 17 to 32; most others are not.
bool is_one_hot(std::uint32_t states) { return states == 3 || (states > 16 && states <= 32); }

/// The flip-flop with its outermost constant assignment moved to the reset pin, if it has one.
std::optional<Flop> with_next_reset(Netlist& net, Flop flop) {
  if (flop.latch || flop.clear != kZero || net.node(flop.d).op != Op::branch) return std::nullopt;
  auto [condition, value, rest] = net.arms(flop.d);
  if (!is_binary(value)) {
    std::swap(value, rest);
    condition = invert(condition);
  }
  if (!is_binary(value) || (flop.reset != kZero && value != flop.cleared)) return std::nullopt;

  net.origin = net.node(flop.q).origin;
  Bit when = net.both(flop.enable, condition);
  if (flop.enable == condition) {
    when = condition;
  } else if (const auto arms = net.arms(flop.enable); net.node(flop.enable).is_mux() && arms[0] == (condition & ~1U)) {
    when = net.both(condition, arms[is_inverted(condition) ? 2 : 1]);
    flop.enable = arms[is_inverted(condition) ? 1 : 2];
  }
  flop.reset = net.either(flop.reset, when);
  flop.cleared = value;
  flop.d = rest;
  return flop;
}

/// Collects the signals that the branches of `bit` end in. False if there are too many branches to follow.
bool gather_ends(const Netlist& net, Bit bit, Bits& ends, int& budget) {
  if (is_constant(bit)) return true;
  if (net.node(bit).op != Op::branch) {
    ends.push_back(bit);
    return true;
  }
  const auto [condition, then, otherwise] = net.arms(bit);
  return --budget >= 0 && gather_ends(net, then, ends, budget) && gather_ends(net, otherwise, ends, budget);
}

/// `bit` with `value` in place of one of those ends.
Bit with_end(Netlist& net, Bit bit, Bit end, Bit value) {
  if (bit == end) return value;
  if (net.node(bit).op != Op::branch) return bit;
  const auto [condition, then, otherwise] = net.arms(bit);
  const Bit first = with_end(net, then, end, value);
  return net.mux(condition, first, with_end(net, otherwise, end, value));
}

}  // namespace

// Under `if`s, each bit of `x[i] <= d` has an enable of its own, though they differ only in the decoded index. With
// that moved to the top, all the bits share the rest.
void Fabric::factor_enables() {
  std::map<Bit, std::vector<Flop*>> by_enable;
  for (Flop& flop : net_.flops) {
    if (net_.node(flop.enable).op == Op::branch) by_enable[flop.enable].push_back(&flop);
  }
  std::map<Bit, Bits> ends_of;
  std::map<Bit, std::uint32_t> enables_at;
  for (const auto& [enable, flops] : by_enable) {
    Bits ends;
    int budget = kMaxEnableBranches;
    if (flops.size() >= kControlLoads || !gather_ends(net_, enable, ends, budget) || ends.empty()) continue;
    for (const Bit end : std::set(ends.begin(), ends.end())) ++enables_at[end];
    ends_of[enable] = std::move(ends);
  }
  std::map<std::pair<Bit, Bit>, std::vector<std::pair<Bit, Bit>>> families;
  for (const auto& [enable, ends] : ends_of) {
    const Bit decoded = std::ranges::min(ends, {}, [&](Bit end) { return enables_at[end]; });
    net_.origin = net_.node(enable).origin;
    const Bit chosen = with_end(net_, enable, decoded, kOne);
    families[{chosen, with_end(net_, enable, decoded, kZero)}].emplace_back(enable, decoded);
  }
  for (const auto& [shared, members] : families) {
    if (members.size() < kLeastEnableFamily) continue;
    for (const auto& [enable, decoded] : members) {
      net_.origin = net_.node(enable).origin;
      for (Flop* flop : by_enable[enable]) flop->enable = net_.mux(decoded, shared.first, shared.second, Op::select);
    }
  }
}

// Vivado takes any plain signal as a reset. It builds logic for the pin only from an `if` in the register's own
// module, and adds a second condition only for a counter.
bool Fabric::finds_reset(const Flop& before, const Flop& after) const {
  if (!net_.node(after.reset).is_gate()) return true;
  const Origin branch = net_.node(before.d).origin, own = net_.node(before.q).origin;
  if (origins_.is_case(branch) || origins_.places()[branch].module != origins_.places()[own].module) return false;
  return before.reset == kZero || is_constant(after.d) || net_.node(after.d).op == Op::result;
}

void Fabric::separate_resets() {
  for (int term = 0; term < kMaxResetTerms; ++term) {
    std::vector<std::pair<Flop*, Flop>> offers;
    std::map<Bit, std::uint32_t> loads;
    for (Flop& flop : net_.flops) {
      if (const auto offer = with_next_reset(net_, flop); offer && finds_reset(flop, *offer)) {
        offers.emplace_back(&flop, *offer);
        ++loads[offer->reset];
      }
    }
    for (const auto& [flop, offer] : offers) {
      if (loads[offer.reset] >= kControlLoads || !net_.node(offer.reset).is_gate()) *flop = offer;
    }
  }
}

void Fabric::need_controls(const Flop& flop) {
  // Clock pins invert for free.
  need({flop.clock & ~1U, flop.enable, flop.reset, flop.clear});
}

void Fabric::build_flop(Flop flop) {
  if (!flop.latch && flop.enable != kOne && enable_loads_[flop.enable] < kControlLoads &&
      net_.node(flop.enable).is_gate()) {
    flop.d = net_.mux(flop.enable, flop.d, flop.q);
    flop.enable = kOne;
  }
  need(flop.d);
  need_controls(flop);
  cells_of(flop.q) += {.ffs = 1, .control_sets = control_sets_.insert(flop.controls()).second ? 1.0 : 0.0};
  const Register& owner = net_.registers[flop.owner];
  if (flop.loads) cells_of(flop.q) += {.fixed_luts = 3, .ffs = 2, .control_sets = 1};
  if (flops_built_[flop.owner]++ > 0) return;
  if (flop.latch) hint(owner.origin, "'" + owner.name + "' is a latch, because some path does not assign it");
  if (flop.loads)
    hint(owner.origin,
         "'" + owner.name +
             "' is reset asynchronously to a signal, which takes two flip-flops and a latch for each bit");
}

void Fabric::count_state_machines() {
  for (std::size_t i = 0; i < net_.registers.size(); ++i) {
    const Register& state = net_.registers[i];
    if (flops_built_[i] < 2 || state.states < 3) continue;
    const bool one_hot = is_one_hot(state.states);
    const double added = 1.0 * (one_hot ? state.states : std::bit_width(state.states - 1)) - flops_built_[i];
    by_origin_[state.origin] += {.mapped_luts = one_hot ? std::max(added, 0.0) : 0, .ffs = added};
  }
}

bool Fabric::is_movable(const Flop& flop) const {
  return !flop.latch && !flop.loads && flop.clear == kZero && !net_.registers[flop.owner].keep;
}

std::optional<Bits> Fabric::register_after(const Bits& word) const {
  Bits after;
  const Flop* first = nullptr;
  for (const Bit bit : word) {
    after.push_back(kUnknown);
    if (is_constant(bit) || !is_used(bit)) continue;
    const Flop* flop = net_.flop_at(sole_user(bit).value_or(kZero));
    if (flop == nullptr || flop->d != bit || !is_movable(*flop) || is_claimed(flop->q)) return std::nullopt;
    if (first == nullptr) first = flop;
    if (flop->controls() != first->controls()) return std::nullopt;
    after.back() = flop->q;
  }
  return first == nullptr ? std::nullopt : std::optional(after);
}

std::optional<Bits> Fabric::register_before(const Bits& word) const {
  Bits before;
  const Flop* first = nullptr;
  for (const Bit bit : word) {
    before.push_back(bit);
    if (is_constant(bit)) continue;
    const Flop* flop = net_.flop_at(bit);
    if (flop == nullptr || !is_movable(*flop) || is_claimed(bit)) return std::nullopt;
    if (first == nullptr) first = flop;
    if (flop->controls() != first->controls() || (flop->reset != kZero && flop->cleared == kOne)) return std::nullopt;
    before.back() = flop->d;
  }
  return first == nullptr ? std::nullopt : std::optional(before);
}

Bits Fabric::controls_of(const Bits& word) const {
  for (const Bit bit : word) {
    if (const Flop* flop = net_.flop_at(bit)) return {flop->clock & ~1U, flop->enable, flop->reset};
  }
  return {};
}

}  // namespace starling::estimate
