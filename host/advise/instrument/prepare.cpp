#include "host/advise/instrument/prepare.hpp"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "starling/error.hpp"

namespace starling::advise::instrument {
namespace {

using namespace llvm;

constexpr std::size_t kTinyInstructions = 200;

void run_passes(Module& module, const char* passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(wrap(&module), passes, nullptr, options);
  LLVMDisposePassBuilderOptions(options);
  if (error != nullptr) throw starling::Error(LLVMGetErrorMessage(error));
}

Place place_in(const DIScope& scope, unsigned line, unsigned column) {
  const std::filesystem::path file =
      (std::filesystem::path(scope.getDirectory().str()) / scope.getFilename().str()).lexically_normal();
  const auto is_under = [&](const char* folder) { return file.native().starts_with(folder); };
  return {file, line, column,
          any_of(std::array{"/usr/include/", "/usr/lib/", "/usr/local/include/", "/include/", "/lib/"}, is_under)};
}

bool is_small(const Function& function) {
  const auto does_work = [](const Instruction& instruction) {
    return !isa<AllocaInst>(instruction) && !isAssumeLikeIntrinsic(&instruction);
  };
  return static_cast<std::size_t>(count_if(instructions(function), does_work)) <= kTinyInstructions;
}

/// Small library code is inlined even if it has loops, so that std::fill is a loop of its caller.
bool should_inline(Function& function) {
  if (function.hasFnAttribute(Attribute::NoInline) || !isInlineViable(function).isSuccess()) return false;
  return function.hasFnAttribute(Attribute::AlwaysInline) || is_tiny(function) ||
         (place_of(function).in_library && is_small(function));
}

void inline_tiny_functions(Module& module) {
  std::vector<std::pair<Function*, bool>> callees_first;
  CallGraph graph(module);
  for (auto group = scc_begin(&graph); !group.isAtEnd(); ++group) {
    for (const CallGraphNode* node : *group) {
      Function* function = node->getFunction();
      if (function != nullptr && !function->isDeclaration()) callees_first.emplace_back(function, group.hasCycle());
    }
  }
  DenseSet<const Function*> chosen;
  for (const auto& [function, is_recursive] : callees_first) {
    const Attribute features = function->getFnAttribute("target-features");
    std::vector<CallBase*> calls;
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallBase>(&instruction);
      const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (!chosen.contains(callee)) continue;
      if (callee->hasFnAttribute(Attribute::AlwaysInline) || callee->getFnAttribute("target-features") == features)
        calls.push_back(call);
    }
    for (CallBase* call : calls) {
      InlineFunctionInfo info;
      InlineFunction(*call, info, /*MergeAttributes=*/true);
    }
    if (!is_recursive && should_inline(*function)) chosen.insert(function);
  }
}

}  // namespace

bool is_tiny(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(function, back_edges);
  const auto calls_source = [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    return callee != nullptr && (!callee->isDeclaration() || callee->getName() == "__kmpc_fork_call") &&
           !call->doesNotReturn();
  };
  return back_edges.empty() && is_small(function) && none_of(instructions(function), calls_source);
}

Place place_of(const Function& function) {
  const DISubprogram* source = function.getSubprogram();
  return source != nullptr ? place_in(*source, source->getLine(), 0) : Place{.in_library = true};
}

Place place_of(const DILocation* location) {
  Place place{.in_library = true};
  for (; location != nullptr && place.in_library; location = location->getInlinedAt()) {
    if (location->getLine() != 0) place = place_in(*location->getScope(), location->getLine(), location->getColumn());
  }
  return place;
}

void prepare(Module& module) {
  run_passes(module, "globaldce,function(lower-expect,sroa,lower-constant-intrinsics,instsimplify,simplifycfg)");
  inline_tiny_functions(module);
  run_passes(
      module,
      "elim-avail-extern,globaldce,inferattrs,function(sroa,early-cse<memssa>,instsimplify,simplifycfg,sroa,adce,"
      "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),early-cse<memssa>,simplifycfg,loop-mssa(licm,indvars),"
      "adce,loop-simplify,lcssa)");
}

}  // namespace starling::advise::instrument
