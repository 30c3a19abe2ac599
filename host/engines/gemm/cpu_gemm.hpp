// The tuned CPU libraries that a product is measured against.
#pragma once

#include <optional>

#include "starling/gemm.hpp"

namespace starling::gemm {

/// Times the product with its operands cast to `type`: oneDNN for int8, OpenBLAS for float32 and float64. The casts
/// are not timed. Nothing if the library is absent. If `product` is given, it gets the library's result.
[[nodiscard]] std::optional<CpuGemm> time_cpu_gemm(const MatrixView& a, const MatrixView& b, Element type,
                                                   Matrix* product = nullptr);

}  // namespace starling::gemm
