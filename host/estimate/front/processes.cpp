// From what a process assigns to wires, latches, flip-flops and write ports.
#include <slang/ast/TimingControl.h>
#include <slang/ast/expressions/OperatorExpressions.h>
#include <slang/ast/statements/MiscStatements.h>
#include <slang/ast/types/Type.h>

#include "host/estimate/front/lowering.hpp"
#include "host/estimate/netlist/words.hpp"

namespace starling::estimate {
namespace {

const ast::Statement& unwrapped(const ast::Statement& statement) {
  if (const auto* invalid = statement.as_if<ast::InvalidStatement>(); invalid != nullptr && invalid->child != nullptr) {
    return unwrapped(*invalid->child);
  }
  if (const auto* block = statement.as_if<ast::BlockStatement>()) return unwrapped(block->body);
  const auto* list = statement.as_if<ast::StatementList>();
  return list != nullptr && list->list.size() == 1 ? unwrapped(*list->list[0]) : statement;
}

void gather_edges(const ast::TimingControl& control, std::vector<const ast::TimingControl*>& edges) {
  if (const auto* list = control.as_if<ast::EventListControl>()) {
    for (const ast::TimingControl* event : list->events) gather_edges(*event, edges);
  } else if (const auto* signal = control.as_if<ast::SignalEventControl>()) {
    if (signal->edge == ast::EdgeKind::PosEdge || signal->edge == ast::EdgeKind::NegEdge) edges.push_back(signal);
  }
}

using Tested = std::vector<const ast::Expression*>;

void gather_signals(const ast::Expression& wrapped, Tested& tested) {
  const ast::Expression& expression = wrapped.unwrapImplicitConversions();
  if (const auto* unary = expression.as_if<ast::UnaryExpression>()) return gather_signals(unary->operand(), tested);
  if (const auto* binary = expression.as_if<ast::BinaryExpression>()) {
    gather_signals(binary->left(), tested);
    gather_signals(binary->right(), tested);
  } else if (expression.kind == ast::ExpressionKind::ElementSelect) {
    tested.push_back(&expression);
  } else {
    expression.visitSymbolReferences([&](const ast::Expression& name, const ast::Symbol&) { tested.push_back(&name); });
  }
}

/// The signals that the outermost ifs test, in their order. Among a process's edges, those are its resets.
void gather_tested(const ast::Statement& wrapped, Tested& tested) {
  const ast::Statement& statement = unwrapped(wrapped);
  if (const auto* list = statement.as_if<ast::StatementList>()) {
    for (const ast::Statement* each : list->list) gather_tested(*each, tested);
  } else if (const auto* branch = statement.as_if<ast::ConditionalStatement>()) {
    gather_signals(*branch->conditions[0].expr, tested);
    if (branch->ifFalse != nullptr) gather_tested(*branch->ifFalse, tested);
  } else if (const auto* assignment = statement.as_if<ast::ExpressionStatement>()) {
    gather_signals(assignment->expr, tested);
  }
}

/// Where `edge` is first tested. Two bits of one vector are different signals.
std::size_t rank_of(const ast::Expression& edge, const Tested& tested) {
  const auto is_edge = [&](const ast::Expression* signal) {
    if (signal->kind == ast::ExpressionKind::ElementSelect && edge.kind == signal->kind)
      return signal->isEquivalentTo(edge);
    return signal->getSymbolReference() == edge.getSymbolReference();
  };
  return std::ranges::find_if(tested, is_edge) - tested.begin();
}

bool only_clears(const Changes& changes) {
  return std::ranges::all_of(
      changes, [](const auto& change) { return change.second.when == kOne && is_constant(change.second.value); });
}

}  // namespace

void Lowering::lower_process(const ast::ProceduralBlockSymbol& process) {
  if (process.procedureKind == ast::ProceduralBlockKind::Final || process.isFromAssertion) return;
  locate(process.location);
  const ast::Statement* body = &process.getBody();
  if (process.procedureKind == ast::ProceduralBlockKind::Initial) return lower_initial([&] { execute(*body); });

  std::vector<const ast::TimingControl*> edges;
  if (const auto* timed = unwrapped(*body).as_if<ast::TimedStatement>()) {
    if (timed->timing.bad()) leave_out_invalid(timed->sourceRange);
    gather_edges(timed->timing, edges);
    body = &timed->stmt;
  }
  mode_ = edges.empty() ? Mode::combinational : Mode::clocked;
  if (edges.empty()) {
    const Changes changes = run_process(*body);
    for_each_assigned(changes, [&](Variable& variable, std::size_t bit) {
      const Assigned assigned = outcome(changes, variable, bit);
      if (assigned.when == kOne) return drive(variable, bit, assigned.value);
      add_flop(variable, bit, {.d = assigned.value, .enable = assigned.when, .latch = true}, true);
    });
  } else {
    lower_clocked(*body, edges);
  }
  mode_ = Mode::continuous;
}

Changes Lowering::run_process(const ast::Statement& body) {
  loop_steps_ = 0;
  return state_.capture([&] { execute(body); });
}

void Lowering::lower_initial(const std::function<void()>& body) {
  mode_ = Mode::initial;
  loop_steps_ = 0;
  const Changes changes = state_.capture(body);
  for_each_assigned(changes, [&](Variable& variable, std::size_t bit) {
    const Assigned assigned = outcome(changes, variable, bit);
    variable.initial.resize(variable.width, kUnknown);
    if (assigned.when == kOne && is_binary(assigned.value)) variable.initial[bit] = assigned.value;
  });
  written_memories_.clear();
  mode_ = Mode::continuous;
}

// The body is run once with each reset taken as active, and once with none.
void Lowering::lower_clocked(const ast::Statement& body, const std::vector<const ast::TimingControl*>& edges) {
  Tested tested;
  if (edges.size() > 1) gather_tested(body, tested);
  std::vector<std::pair<std::size_t, Bit>> ranked;
  for (const ast::TimingControl* control : edges) {
    const auto& edge = control->as<ast::SignalEventControl>();
    if (edge.iffCondition != nullptr) leave_out(edge.iffCondition->sourceRange, "iff is not supported");
    const Bit active = resized(evaluate(edge.expr), 1)[0] ^ (edge.edge == ast::EdgeKind::NegEdge ? 1 : 0);
    ranked.emplace_back(rank_of(edge.expr, tested), active);
  }
  std::ranges::reverse(ranked);
  std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
  const Bit clock = ranked.back().second;
  ranked.pop_back();

  std::vector<std::pair<Bit, Changes>> resets;
  for (const auto& [rank, active] : ranked) {
    assumed_.emplace_back(active & ~1U, kOne ^ (active & 1));
    resets.emplace_back(active, run_process(body));
    assumed_.back().second ^= 1;
    if (ranked.size() > 1 || only_clears(resets.back().second)) continue;
    // In `@(posedge reset) if (!reset)`, Vivado goes by the `if`.
    if (Changes other = run_process(body); !other.empty() && only_clears(other)) {
      resets.back() = {invert(active), std::move(other)};
      assumed_.back().second ^= 1;
    }
  }
  const Changes running = run_process(body);
  assumed_.clear();

  Changes all = running;
  Bit no_reset = kOne;
  for (const auto& [active, changes] : resets) {
    all.insert(all.end(), changes.begin(), changes.end());
    no_reset = net_.both(no_reset, invert(active));
  }
  for_each_assigned(all, [&](Variable& variable, std::size_t bit) {
    const Assigned assigned = outcome(running, variable, bit);
    Flop flop{.d = assigned.value, .enable = assigned.when, .clock = clock};
    for (const auto& [active, changes] : resets | std::views::reverse) {
      const Assigned forced = outcome(changes, variable, bit);
      if (forced == assigned) continue;
      if (forced.when == kOne && is_binary(forced.value) && (flop.clear == kZero || flop.cleared == forced.value)) {
        flop.clear = net_.either(flop.clear, active);
        flop.cleared = forced.value;
      } else {
        flop.loads |= forced.when == kOne && !is_constant(forced.value) && forced.value != assigned.value;
        flop.enable = net_.mux(active, forced.when, flop.enable);
        flop.d = net_.mux(active, forced.value, flop.d);
      }
    }
    add_flop(variable, bit, flop, find_change(running, variable.slots + variable.width + bit).when == kZero);
  });
  add_write_ports(running, clock, no_reset);
}

void Lowering::for_each_assigned(const Changes& changes, const std::function<void(Variable&, std::size_t)>& each) {
  std::vector<Slot> slots;
  const auto owner_of = [&](Slot slot) -> Variable* {
    const auto after = by_slot_.upper_bound(slot);
    Variable* variable = after == by_slot_.begin() ? nullptr : std::prev(after)->second;
    return variable != nullptr && slot < variable->slots + 2 * variable->width ? variable : nullptr;
  };
  for (const auto& [slot, assigned] : changes) {
    if (const Variable* variable = owner_of(slot))
      slots.push_back(variable->slots + (slot - variable->slots) % variable->width);
  }
  std::ranges::sort(slots);
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  for (const Slot slot : slots) {
    Variable& variable = *owner_of(slot);
    net_.origin = variable.assigned_at;
    each(variable, slot - variable.slots);
  }
}

Assigned Lowering::outcome(const Changes& changes, const Variable& variable, std::size_t bit) {
  const Assigned now = find_change(changes, variable.slots + bit);
  const Assigned later = find_change(changes, variable.slots + variable.width + bit);
  if (now.when == kZero) return later;
  return {net_.either(now.when, later.when), net_.mux(later.when, later.value, now.value)};
}

void Lowering::add_flop(Variable& variable, std::size_t bit, Flop flop, bool blocking) {
  if (variable.owner == kNone) {
    variable.owner = net_.registers.size();
    const ast::Type* word = &variable.symbol->getType();
    while (word->isUnpackedArray()) word = word->getArrayElementType();
    const auto width = static_cast<std::uint32_t>(word->getBitstreamWidth());
    net_.registers.push_back({std::string(variable.symbol->name), variable.assigned_at, width, blocking});
  }
  flop.owner = variable.owner;
  if (!variable.initial.empty()) flop.initial = variable.initial[bit];
  drive(variable, bit, net_.add_flop(flop));
}

void Lowering::latch_feedback(Variable& variable) {
  constexpr int kMaxBranches = 16;
  for (std::size_t bit = 0; bit < variable.wires.size() && variable.pads.empty(); ++bit) {
    const Bit wire = variable.wires[bit], driver = net_.node(wire).in[0];
    if (net_.node(driver).op != Op::branch) continue;
    net_.origin = net_.node(driver).origin;
    int budget = kMaxBranches;
    const auto [open, value] = split_hold(net_, driver, wire, budget);
    if (open == kOne) continue;
    variable.assigned_at = net_.origin;
    net_.nodes[node_of(wire)].in[0] = kFloating;
    add_flop(variable, bit, {.d = value, .enable = open, .latch = true}, true);
  }
}

void Lowering::add_write_ports(const Changes& changes, Bit clock, Bit allowed) {
  for (Variable* variable : std::exchange(written_memories_, {})) {
    net_.origin = variable->assigned_at;
    for (const PortSlots& slots : std::exchange(variable->ports, {})) {
      WritePort port{clock};
      for (Slot slot = slots.address; slot < slots.data; ++slot)
        port.address.push_back(find_change(changes, slot).value);
      for (std::size_t i = 0; i < variable->width; ++i) {
        const Assigned assigned = find_change(changes, slots.data + i);
        port.data.push_back(assigned.value);
        port.enables.push_back(net_.both(assigned.when, allowed));
      }
      net_.memories[variable->memory].writes.push_back(std::move(port));
    }
  }
}

std::uint32_t Lowering::count_states(Variable& variable) {
  bool selects_next = false;
  std::set<std::uint64_t> states;
  std::set<Variable*> reached = {&variable};
  for (std::vector pending = {&variable}; !pending.empty();) {
    const Variable& next = *pending.back();
    pending.pop_back();
    if (next.computed || (&next != &variable && next.owner != kNone)) return 0;
    selects_next |= next.selectors.contains(&variable);
    states.insert(next.constants.begin(), next.constants.end());
    for (Variable* source : next.sources) {
      if (reached.insert(source).second) pending.push_back(source);
    }
  }
  return selects_next ? states.size() : 0;
}

}  // namespace starling::estimate
