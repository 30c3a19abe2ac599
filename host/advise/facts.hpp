// What the instrumenter learns from a program's IR and its samples. It reaches the advisor in a file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "starling/advise.hpp"

namespace starling::advise {

inline constexpr int kNone = -1;

/// Figures for one execution.
struct BlockFacts {
  int loop = kNone;  ///< The innermost.
  OpCounts ops;
  Accesses accesses;
  Chain chain;
};

struct CallFacts {
  int block = 0;
  bool blocks = false;  ///< Otherwise it is a plain call, and `blocker.kind` means nothing.
  Blocker blocker;
};

struct LoopFacts {
  Place place;
  int parent = kNone;
  int header = 0;
  int preheader = kNone;
  Dependence registers = Dependence::independent;  ///< As far as values outside memory and its exits go.
  Chain recurrence;                                ///< The longest way from one iteration to the next through them.
  bool inside_nest = false;                        ///< An inner loop of an affine nest.
  /// For each of its accesses, a bit for each loop around it, this one first, that moves the address.
  std::vector<std::uint32_t> movers;
};

struct FunctionFacts {
  [[nodiscard]] std::uint32_t region_of(int loop) const { return region + 1 + loop; }

  std::string name;
  Place place;
  std::uint32_t region = 0;
  std::vector<BlockFacts> blocks;  ///< The entry first.
  std::vector<CallFacts> calls;
  std::vector<LoopFacts> loops;  ///< Outer before inner.
};

struct Sample {
  std::uint64_t thread = 0;
  std::uint64_t cpu_ns = 0;
  bool in_program = false;  ///< Whether any frame has source.
  bool openmp_worker = false;
  std::vector<std::uint32_t> regions;
};

struct Facts {
  std::vector<FunctionFacts> functions;
  std::vector<Sample> samples;
  /// How the program was linked, without its output and the inputs whose IR is in the counted module.
  std::string link_folder;
  std::string linker;
  std::vector<std::string> link_arguments;
};

void write_facts(const Facts& facts, const std::filesystem::path& path);
[[nodiscard]] Facts read_facts(const std::filesystem::path& path);

}  // namespace starling::advise
