// What the counted run found.
#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "host/advise/facts.hpp"
#include "host/advise/runtime/abi.hpp"

namespace starling::advise {

/// A function as reached by one chain of calls.
struct CallContext {
  std::uint64_t id = 0;
  std::size_t function = 0;
  const CallContext* parent = nullptr;
  std::size_t site = 0;                                    ///< Among the parent's calls.
  std::vector<std::uint64_t> executions;                   ///< By block.
  std::vector<std::uint64_t> returns_to;                   ///< By call, as in abi::Site.
  std::multimap<std::size_t, const CallContext*> callees;  ///< By call.
};

struct Counts {
  std::map<std::uint64_t, CallContext> contexts;
  std::vector<std::vector<const CallContext*>> contexts_of_function;
  std::map<std::uint32_t, abi::RegionRecord> regions;  ///< Of all threads together. Only those that were followed.
};

/// Throws InputError if the program ended without writing them.
[[nodiscard]] Counts read_counts(const std::filesystem::path& path, const Facts& facts);

}  // namespace starling::advise
