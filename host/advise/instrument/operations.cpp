#include "host/advise/instrument/operations.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "host/advise/instrument/calls.hpp"
#include "host/advise/operators.hpp"

namespace starling::advise::instrument {
namespace {

using namespace llvm;

Op multiply_kind(const Instruction& product) {
  const auto* factor = dyn_cast<ConstantInt>(product.getOperand(1));
  if (factor != nullptr && factor->getValue().popcount() <= 2)
    return factor->getValue().popcount() == 2 ? Op::add : Op::logic;
  const auto [narrow, wide] = std::minmax({ComputeMaxSignificantBits(product.getOperand(0), product.getDataLayout()),
                                           ComputeMaxSignificantBits(product.getOperand(1), product.getDataLayout())});
  // With the sign bit, so that unsigned bytes count as bytes. A DSP48E1 multiplies 25 by 18 bits.
  if (narrow <= 8 && wide <= 9) return Op::mul8;
  if (narrow <= 18 && wide <= 25) return Op::mul16;
  return wide <= 33 ? Op::mul32 : Op::mul64;
}

Op divide_kind(const Instruction& quotient) {
  const auto* divisor = dyn_cast<ConstantInt>(quotient.getOperand(1));
  if (divisor == nullptr) return Op::divide;
  if (divisor->getValue().isPowerOf2()) return Op::logic;
  return divisor->getBitWidth() > 32 ? Op::mul64 : Op::mul32;
}

SmallVector<Op, 2> kinds_of(const Instruction& instruction) {
  const Type* type = instruction.getType()->getScalarType();
  const bool single = type->getPrimitiveSizeInBits() <= 32;
  const Op add = single ? Op::float_add : Op::double_add;
  const Op multiply = single ? Op::float_mul : Op::double_mul;
  if (const auto* call = dyn_cast<CallBase>(&instruction)) {
    if (is_contained({Intrinsic::fmuladd, Intrinsic::fma}, call->getIntrinsicID())) return {multiply, add};
    const CallKind kind = classify(*call);
    if (kind.role == CallKind::Role::operation) return {kind.op};
    return {};
  }
  if (instruction.isIntDivRem()) return {divide_kind(instruction)};
  if (instruction.isShift() || instruction.isBitwiseLogicOp() || isa<SelectInst>(instruction)) return {Op::logic};
  if (isa<CmpInst, SwitchInst>(instruction)) return {Op::compare};
  switch (instruction.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
      return {Op::add};
    case Instruction::Mul:
      return {multiply_kind(instruction)};
    case Instruction::FAdd:
    case Instruction::FSub:
      return {add};
    case Instruction::FMul:
      return {multiply};
    case Instruction::FDiv:
    case Instruction::FRem:
      return {single ? Op::float_div : Op::double_div};
    default:
      return {};
  }
}

/// The test that skips a counted loop with no trips.
bool guards_a_loop(const Instruction& test, Subject& subject) {
  const auto* branch = isa<ICmpInst>(test) && test.hasOneUse() ? dyn_cast<BranchInst>(test.user_back()) : nullptr;
  return branch != nullptr && any_of(successors(branch), [&](const BasicBlock* next) {
           const Loop* loop = subject.loops.getLoopFor(next->getSingleSuccessor());
           return loop != nullptr && loop->getLoopPreheader() == next && loop->getStartLoc() == branch->getDebugLoc();
         });
}

}  // namespace

Operations::Operations(Subject& subject) : subject_(subject) {
  std::vector<const Value*> pending;
  for (const Instruction& instruction : instructions(subject.function)) {
    if (isa<StoreInst>(instruction)) pending.push_back(instruction.getOperand(0));
    if (isa<ReturnInst>(instruction)) append_range(pending, instruction.operands());
  }
  for (const CallBase* call : subject.calls) append_range(pending, call->args());
  while (!pending.empty()) {
    const auto* value = dyn_cast<Instruction>(pending.back());
    pending.pop_back();
    if (value == nullptr || value->getType()->isPointerTy() || isa<LoadInst>(value)) continue;
    if (isa<PHINode>(value) && subject.is_induction(value, subject.loop_of(*value))) continue;
    if (in_results_.insert(value).second) append_range(pending, value->operands());
  }
}

SmallVector<Op, 2> Operations::of(const Instruction& instruction) const {
  const auto is_data = [&](const Value* operand) {
    return operand->getType()->isFPOrFPVectorTy() ||
           subject_.motion(operand, subject_.loop_of(instruction)) == Motion::data;
  };
  if (!in_results_.contains(&instruction) && none_of(instruction.operands(), is_data)) return {};
  if (guards_a_loop(instruction, subject_)) return {};
  return kinds_of(instruction);
}

void Operations::add(const Instruction& instruction, OpCounts& counts) const {
  const auto* vector = dyn_cast<FixedVectorType>(instruction.getType());
  for (const Op op : of(instruction)) counts[op] += vector != nullptr ? vector->getNumElements() : 1;
}

Chain Operations::latency(const Instruction& instruction) const {
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    const bool is_random = subject_.motion(load->getPointerOperand(), subject_.loop_of(*load)) == Motion::data;
    return {kReadClocks, is_random ? 1.0 : 0.0};
  }
  Chain chain{isa<StoreInst>(instruction) ? kWriteClocks : 0};
  for (const Op op : of(instruction)) chain.clocks += kOperators.at(static_cast<std::size_t>(op)).clocks;
  return chain;
}

}  // namespace starling::advise::instrument
