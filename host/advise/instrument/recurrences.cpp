#include "host/advise/instrument/recurrences.hpp"

#include <llvm/ADT/SetVector.h>

#include <cmath>

namespace starling::advise::instrument {
namespace {

using namespace llvm;

/// The comparison in `best = x < best ? x : best`.
bool only_picks(const Instruction& user) {
  if (!isa<CmpInst>(user) || cast<CmpInst>(user).isEquality()) return false;
  const auto keeps_one_side = [&](const User* pick) {
    return is_contained(pick->operands(), user.getOperand(0)) && is_contained(pick->operands(), user.getOperand(1));
  };
  return all_of(user.users(), [](const User* pick) { return isa<SelectInst>(pick); }) &&
         any_of(user.users(), keeps_one_side);
}

/// Whether the loop does nothing with `start` but fold things into it, by one family of operators.
bool is_reduction(const PHINode& start, const Loop& loop) {
  SmallSetVector<const Value*, 8> running;
  running.insert(&start);
  Family family = Family::none;
  for (std::size_t i = 0; i < running.size(); ++i) {
    for (const Use& use : running[i]->uses()) {
      const auto* user = cast<Instruction>(use.getUser());
      if (!loop.contains(user) || only_picks(*user)) continue;
      // A running value that is stored at one address leaves only its last state there.
      if (isa<StoreInst>(user) && use.getOperandNo() == 0 && loop.isLoopInvariant(user->getOperand(1))) continue;
      running.insert(user);
      if (isa<PHINode>(user) && user->getParent() == loop.getHeader() && user != &start) return false;
      if (isa<PHINode, CastInst>(user) || (isa<SelectInst>(user) && use.getOperandNo() > 0)) continue;
      const Family own = family_of(use);
      if (own == Family::none || (family != Family::none && own != family)) return false;
      family = own;
    }
  }
  const auto is_running = [&](const Value* value) { return running.contains(value); };
  return none_of(running, [&](const Value* value) {
    return !isa<PHINode, SelectInst>(value) && count_if(cast<Instruction>(value)->operands(), is_running) > 1;
  });
}

/// The longest way from `start` to what the loop carries into its next iteration, if there is one.
std::optional<Chain> way_round(Subject& subject, const Operations& operations, const Loop& loop, const PHINode& start) {
  DenseMap<const Value*, Chain> reached{{&start, {}}};
  const auto extend = [&](std::optional<Chain>& way, const Value* from) {
    if (const auto found = reached.find(from); found != reached.end())
      way = longer(way.value_or(Chain{}), found->second);
  };
  for (const BasicBlock* block : subject.blocks) {
    if (!loop.contains(block)) continue;
    for (const Instruction& instruction : *block) {
      if (isa<PHINode>(instruction) && block == loop.getHeader()) continue;
      std::optional<Chain> way;
      for (const Value* operand : instruction.operands()) extend(way, operand);
      // Which value arrives also depends on the branch that led here.
      if (isa<PHINode>(instruction)) extend(way, subject.dominators[block]->getIDom()->getBlock()->getTerminator());
      if (way) reached[&instruction] = *way + operations.latency(instruction);
    }
  }
  std::optional<Chain> way;
  for (const PHINode& carried : loop.getHeader()->phis()) {
    for (const Value* incoming : carried.incoming_values()) extend(way, incoming);
  }
  return way;
}

bool ends_on_data(Subject& subject, const Loop& loop) {
  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  return any_of(exits, [&](const Loop::Edge& exit) {
    const Instruction* branch = exit.first->getTerminator();
    if (!isa<BranchInst, SwitchInst>(branch)) return false;
    const auto gives_up = [](const Instruction& step) {
      return isa<CallBase>(step) && cast<CallBase>(step).doesNotReturn();
    };
    const BasicBlock* next = exit.second->getSingleSuccessor();
    const bool is_error = any_of(*exit.second, gives_up) ||
                          (next != nullptr && isa<UnreachableInst>(next->getTerminator()) && exit.second->size() == 1);
    return !is_error && subject.motion(branch->getOperand(0), &loop) == Motion::data;
  });
}

}  // namespace

void find_recurrences(Subject& subject, const Operations& operations, const Loop& loop, LoopFacts& facts) {
  if (ends_on_data(subject, loop)) facts.registers = Dependence::dependent;
  for (const PHINode& phi : loop.getHeader()->phis()) {
    if (subject.is_induction(&phi, &loop)) continue;
    const std::optional<Chain> way = way_round(subject, operations, loop, phi);
    if (!way) continue;
    const bool reduces = is_reduction(phi, loop);
    facts.registers = std::max(facts.registers, reduces ? Dependence::reduction : Dependence::dependent);
    if (!reduces) facts.recurrence = longer(facts.recurrence, *way);
  }
  facts.recurrence.clocks = std::max(1.0, std::ceil(facts.recurrence.clocks));
}

}  // namespace starling::advise::instrument
