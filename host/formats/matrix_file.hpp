// Matrices in files: .npy, Matrix Market, CSV, and MachSuite's sections. docs/gemm.md has the rules.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "host/formats/atomic_file.hpp"
#include "starling/matrix.hpp"

namespace starling::formats {

struct StoredMatrix {
  Matrix matrix;
  std::size_t rank = 2;  ///< Of a .npy array: 3 has batches, and 1 is read as one row.
};

/// One matrix, or one for each section of a MachSuite file. Text gives int64 if every number is written as an integer,
/// and otherwise float64. "-" is standard input, as CSV.
[[nodiscard]] std::vector<StoredMatrix> read_matrices(const std::filesystem::path& path);

[[nodiscard]] Matrix read_csv_matrix(const std::filesystem::path& path);
[[nodiscard]] Matrix read_matrix_market(const std::filesystem::path& path);
[[nodiscard]] std::vector<StoredMatrix> read_machsuite(const std::filesystem::path& path);

using TextSink = std::function<void(std::string_view)>;

/// Each float has the fewest digits that read back as itself. An empty line parts batches.
void write_csv_matrix(const MatrixView& matrix, char separator, const TextSink& sink);

/// Writes the format that the path's extension names: .npy, .mtx, .tsv, or else CSV.
class MatrixWriter {
 public:
  /// Fails now, not after a long job, if the path cannot be written or its format cannot hold batches.
  MatrixWriter(const std::filesystem::path& path, std::size_t batches);

  /// `shape` is what a .npy file will say; it has as many elements as the row-major `matrix`.
  void commit(const Matrix& matrix, const std::vector<std::uint64_t>& shape);

 private:
  std::string extension_;
  AtomicFile file_;
};

}  // namespace starling::formats
