// A product as a user asks for it: by files, or by a shape to fill with random numbers.
#pragma once

#include <filesystem>
#include <string>

#include "host/formats/matrix_file.hpp"
#include "starling/gemm.hpp"

namespace starling::gemm {

/// An empty text stands for an option that was not given.
struct ProblemSources {
  std::filesystem::path a;
  std::filesystem::path b;
  bool transpose_a = false;
  bool transpose_b = false;
  std::string synthetic;  ///< "MxNxK" or "BxMxNxK".
  std::string type;
  std::uint64_t seed = 1;
  std::string bias;  ///< A number, or a file of them.
  std::string scale;
  std::string tolerance;
};

class Problem {
 public:
  /// Also fills in the bias, the scales and the tolerance. Throws InputError.
  Problem(const ProblemSources& sources, GemmOptions& options);

  [[nodiscard]] const MatrixView& a() const { return a_; }
  [[nodiscard]] const MatrixView& b() const { return b_; }
  [[nodiscard]] std::size_t batches() const { return a_.batches == 1 ? b_.batches : a_.batches; }
  /// The shape that numpy.matmul gives.
  [[nodiscard]] std::vector<std::uint64_t> result_shape() const;

 private:
  void generate(const ProblemSources& sources);
  void read(const ProblemSources& sources);

  std::vector<formats::StoredMatrix> stored_;
  MatrixView a_;
  MatrixView b_;
};

}  // namespace starling::gemm
