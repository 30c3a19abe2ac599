// Matrix products on the card's INT8 array, for integers and floats of every width. See docs/gemm.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "starling/device.hpp"
#include "starling/matrix.hpp"
#include "starling/timeline.hpp"

namespace starling {

struct GemmOptions {
  /// For integers, in this order. Each list is empty, or has one value, or one for each column of C.
  std::vector<std::int64_t> bias;
  bool relu = false;
  std::vector<float> scales;  ///< From 0 to below 2^24. C becomes int8: scaled, rounded half to even and saturated.

  /// For floats: before it is rounded, each element of C is off by at most this share of that element of |A| |B|.
  /// By default it is the unit roundoff of C's type; 0 keeps every bit of every product.
  std::optional<double> tolerance;

  bool verify = false;              ///< Call verify_product.
  bool beside_cpu = false;          ///< Also time oneDNN or OpenBLAS, if Starling was built with them.
  std::size_t job_bytes = 1 << 19;  ///< About what one job carries.
  Progress progress;
};

struct CpuGemm {
  std::string name;
  double ms = 0;  ///< On one core; the best of up to three runs.
};

struct GemmResult {
  /// Row-major. Integers give int64, or int8 with scales; two float32 give float32; anything else gives float64.
  Matrix c;
  Timing timing;
  std::optional<CpuGemm> cpu;

  std::size_t array_rows = 0;
  std::size_t array_columns = 0;
  std::size_t block_rows = 0;  ///< Of the blocks of C, but for those at its edges.
  std::size_t block_columns = 0;
  std::size_t slices_a = 0;
  std::size_t slices_b = 0;
  std::size_t passes = 0;  ///< INT8 products of the whole shape that it took.

  double gops = 0;         ///< 2 M N K for each batch, over `timing.modelled_ms`.
  double utilisation = 0;  ///< The share of the array's MACs in that time that went to the passes, padding left out.
  /// The least that the passes could take: with the array always busy, or with each slice and sum crossing once.
  double ideal_ms = 0;
};

/// C = A B. The batches of A and B are as many, or one of them is a single matrix. The device must hold the "gemm"
/// engine, and run no other product meanwhile. Throws InputError for shapes that do not match, for options that do not
/// suit the types, and for an integer result past 64 bits.
[[nodiscard]] GemmResult multiply(Device& device, const MatrixView& a, const MatrixView& b,
                                  const GemmOptions& options = {});

/// Throws CheckError unless `c` is what a plain loop gives: exactly for integers, within the tolerance for floats.
void verify_product(const MatrixView& a, const MatrixView& b, const MatrixView& c, const GemmOptions& options = {});

/// Uniform over an integer type's whole range, or from -1 to 1. The same seed gives the same matrix everywhere.
[[nodiscard]] Matrix random_matrix(Element type, std::size_t rows, std::size_t columns, std::size_t batches,
                                   std::uint64_t seed);

}  // namespace starling
