#include "host/advise/instrument/stacks.hpp"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

#include "host/advise/samples_file.hpp"

namespace starling::advise::instrument {
namespace {

using namespace llvm;

/// An instruction that the compiler merged from several has no line. The nearest one before it stands in.
DIInliningInfo frames_at(DWARFContext& lines, std::uint64_t address) {
  constexpr std::uint64_t kFurthestBytes = 256;
  const DILineInfoSpecifier wanted(DILineInfoSpecifier::FileLineInfoKind::RawValue, DINameKind::LinkageName);
  for (std::uint64_t back = 0;; ++back) {
    DIInliningInfo frames = lines.getInliningInfoForAddress({address - back}, wanted);
    if (frames.getNumberOfFrames() == 0 || frames.getFrame(0).Line != 0 || back == kFurthestBytes) return frames;
  }
}

std::pair<std::string, std::uint32_t> key_of(const DISubprogram& source) {
  return {(source.getLinkageName().empty() ? source.getName() : source.getLinkageName()).str(), source.getLine()};
}

}  // namespace

Stacks::Stacks(const Executable& program, const std::string& samples_path) {
  const std::unique_ptr<DWARFContext> lines = DWARFContext::create(*program.getBinary());
  std::map<std::uint64_t, DIInliningInfo> resolved;
  for (const RawSample& raw : read_samples(samples_path)) {
    Sample sample{raw.record.thread, raw.record.cpu_ns};
    for (const std::uint64_t address : raw.addresses) {
      const auto [entry, is_new] = resolved.try_emplace(address);
      if (is_new) entry->second = frames_at(*lines, address);
      const bool is_innermost = !sample.in_program;
      for (std::uint32_t i = 0; i < entry->second.getNumberOfFrames(); ++i) {
        const DILineInfo& frame = entry->second.getFrame(i);
        const SourceFunction function{frame.FunctionName, frame.StartLine};
        frames_[function][{frame.Line, frame.Column}].push_back(samples_.size());
        if (is_innermost) running_.insert(function);
        sample.in_program = true;
        sample.openmp_worker = StringRef(frame.FunctionName).contains(".omp_");
      }
    }
    samples_.push_back(sample);
  }
}

bool Stacks::credit(const Subject& subject, const FunctionFacts& facts) {
  const DISubprogram* source = subject.function.getSubprogram();
  const auto frames = source != nullptr ? frames_.find(key_of(*source)) : frames_.end();
  if (frames == frames_.end()) return false;

  // A position belongs to the deepest loop that has code from it: the test of `i < n` is also copied before its loop.
  std::map<Position, const Loop*> loops{{{0, 0}, nullptr}};
  bool was_running = running_.contains(frames->first);
  for (const Instruction& instruction : instructions(subject.function)) {
    const DILocation* location = instruction.getDebugLoc().get();
    if (location == nullptr) continue;
    for (; location->getInlinedAt() != nullptr; location = location->getInlinedAt()) {
      was_running = was_running || running_.contains(key_of(*location->getScope()->getSubprogram()));
    }
    const Loop* loop = subject.loop_of(instruction);
    if (location->getLine() == 0) continue;
    const Loop*& deepest = loops[{location->getLine(), location->getColumn()}];
    if (loop != nullptr && (deepest == nullptr || loop->getLoopDepth() > deepest->getLoopDepth())) deepest = loop;
  }
  for (const auto& [position, samples] : frames->second) {
    std::vector regions{facts.region};
    for (const Loop* loop = std::prev(loops.upper_bound(position))->second; loop != nullptr;
         loop = loop->getParentLoop()) {
      regions.push_back(facts.region_of(subject.index_of(loop)));
    }
    for (const std::size_t sample : samples) append_range(samples_[sample].regions, regions);
  }
  return was_running;
}

std::vector<Sample> Stacks::finish() && {
  for (Sample& sample : samples_) {
    sort(sample.regions);
    sample.regions.erase(llvm::unique(sample.regions), sample.regions.end());
  }
  return std::move(samples_);
}

}  // namespace starling::advise::instrument
