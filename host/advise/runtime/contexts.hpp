// One thread's calling-context tree. Recursion leads back to the context that is already active.
#pragma once

#include <cstdint>
#include <cstdio>

#include "host/advise/runtime/abi.hpp"
#include "host/advise/runtime/arena.hpp"

namespace starling::advise::runtime {

/// What a site holds before its first call. It belongs to no function.
inline abi::Context no_context{.function = ~std::uint64_t{0}};

class Contexts {
 public:
  /// The context that `site` leads to, for the function in `model`. A new one is a copy of `model`.
  abi::Context* find(abi::Site& site, const abi::Context& model);
  /// Where the thread's outermost functions hang.
  [[nodiscard]] abi::Site& root() { return root_; }

  /// Parents come before their children.
  void write(std::FILE* file) const;

 private:
  abi::Context* create(abi::Site& site, const abi::Context& model);

  abi::Site root_{&no_context};
  abi::Context* first_ = nullptr;
  abi::Context** end_ = &first_;
  Arena arena_;
};

template <typename Contents>
void write_record(std::FILE* file, abi::Record kind, const Contents& contents) {
  std::fwrite(&kind, sizeof kind, 1, file);
  std::fwrite(&contents, sizeof contents, 1, file);
}

}  // namespace starling::advise::runtime
