// Cuts C into the blocks that take the least time on a given card and link.
#pragma once

#include <vector>

#include "host/engines/gemm/block.hpp"

namespace starling::gemm {

struct Blocking {
  bool transposed = false;  ///< The card works out the transpose of C.
  std::vector<Block> blocks;
};

/// M and N are at least 1.
[[nodiscard]] Blocking choose_blocking(const Machine& machine, const Work& work);

}  // namespace starling::gemm
