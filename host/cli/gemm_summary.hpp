// The report of a matrix product, for `gemm` and the demo.
#pragma once

#include "host/report/report.hpp"
#include "starling/gemm.hpp"

namespace starling::cli {

void add_gemm_summary(report::Group& group, const MatrixView& a, const MatrixView& b, const GemmResult& result,
                      const Board& board, bool verified);

}  // namespace starling::cli
