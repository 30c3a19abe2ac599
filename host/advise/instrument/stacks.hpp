// From the addresses of the native program's samples to functions and loops, through its inlining and its line table.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "host/advise/facts.hpp"
#include "host/advise/instrument/program.hpp"
#include "host/advise/instrument/subject.hpp"

namespace starling::advise::instrument {

class Stacks {
 public:
  Stacks(const Executable& program, const std::string& samples_path);

  /// Credits the function, and its loops, with the samples that have it on their stack. Returns whether it, or
  /// something inlined into it, was running at any of them.
  bool credit(const Subject& subject, const FunctionFacts& facts);

  [[nodiscard]] std::vector<Sample> finish() &&;

 private:
  using Position = std::pair<std::uint32_t, std::uint32_t>;      ///< Line and column.
  using SourceFunction = std::pair<std::string, std::uint32_t>;  ///< Symbol and first line.

  std::vector<Sample> samples_;
  std::map<SourceFunction, std::map<Position, std::vector<std::size_t>>> frames_;
  std::set<SourceFunction> running_;
};

}  // namespace starling::advise::instrument
