#include "host/engines/gemm/problem.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

#include "host/formats/matrix_numbers.hpp"
#include "host/formats/quote.hpp"

namespace starling::gemm {
namespace {

/// Batches, M, N and K.
std::array<std::size_t, 4> parse_shape(const std::string& text) {
  std::vector<std::size_t> sizes;
  for (const char* at = text.c_str();; ++at) {
    const auto [end, error] = std::from_chars(at, text.c_str() + text.size(), sizes.emplace_back());
    at = end;
    if (error == std::errc() && (*at == 'x' || *at == 'X')) continue;
    if (error != std::errc() || *at != '\0' || sizes.size() < 3 || sizes.size() > 4) {
      throw InputError(fmt::format("--synthetic: {} is not a shape such as 64x64x64", formats::quote(text)));
    }
    sizes.insert(sizes.begin(), 4 - sizes.size(), 1);
    return {sizes[0], sizes[1], sizes[2], sizes[3]};
  }
}

formats::StoredMatrix read_one(const std::filesystem::path& path) {
  std::vector<formats::StoredMatrix> matrices = formats::read_matrices(path);
  if (matrices.size() == 1) return std::move(matrices[0]);
  throw InputError(
      fmt::format("{}: the file holds {} matrices; one that holds A and B goes alone", path.string(), matrices.size()));
}

/// One number, or a file with a row or a column of them.
template <typename T>
std::vector<T> read_list(const std::string& source) {
  if (source.empty()) return {};
  formats::NumberList number;
  const Matrix matrix =
      number.add(source).empty() ? number.to_matrix(1, 1, Matrix::Order::row_major) : read_one(source).matrix;
  const MatrixView list = matrix.view().rows == 1 ? matrix.view() : matrix.view().transposed();
  if (list.rows != 1 || list.batches != 1 || list.columns == 0) {
    throw InputError(
        fmt::format("{}: the matrix is {}, where one row or column is needed", source, matrix.view().shape()));
  }
  std::vector<T> values;
  for (std::size_t i = 0; i < list.columns; ++i) {
    const auto value = list.at<long double>(0, 0, i);
    if (std::is_integral_v<T> && !(value == std::trunc(value) && std::abs(value) < 0x1p63L)) {
      throw InputError(fmt::format("{}: the bias {} is not a 64-bit integer", source, static_cast<double>(value)));
    }
    values.push_back(static_cast<T>(value));
  }
  return values;
}

}  // namespace

Problem::Problem(const ProblemSources& sources, GemmOptions& options) {
  if (sources.synthetic.empty() == sources.a.empty()) throw InputError("gemm needs either A and B, or --synthetic");
  options.bias = read_list<std::int64_t>(sources.bias);
  options.scales = read_list<float>(sources.scale);
  if (!sources.tolerance.empty()) {
    formats::NumberList number;
    if (const std::string fault = number.add(sources.tolerance); !fault.empty())
      throw InputError("--tolerance: " + fault);
    options.tolerance = number.at<double>(0);
  }

  sources.a.empty() ? generate(sources) : read(sources);
  a_ = stored_[0].matrix.view();
  b_ = stored_[1].matrix.view();
  if (sources.transpose_a && stored_[0].rank != 1) a_ = a_.transposed();
  if (sources.transpose_b || stored_[1].rank == 1) b_ = b_.transposed();
  if (a_.columns != b_.rows) {
    throw InputError(fmt::format("A ({}) is {} and B ({}) is {}: A must have as many columns as B has rows",
                                 sources.a.string(), a_.shape(), (sources.b.empty() ? sources.a : sources.b).string(),
                                 b_.shape()));
  }
}

void Problem::generate(const ProblemSources& sources) {
  const auto [batches, m, n, k] = parse_shape(sources.synthetic);
  for (const std::string& fault :
       {find_size_fault(m, k, batches), find_size_fault(k, n, batches), find_size_fault(m, n, batches)}) {
    if (!fault.empty()) throw InputError("--synthetic: " + fault);
  }
  const Element type = sources.type.empty() ? Element::int8 : parse_element(sources.type);
  const auto add = [&, count = batches](std::size_t rows, std::size_t columns, bool transposed) {
    if (transposed) std::swap(rows, columns);
    stored_.push_back(
        {random_matrix(type, rows, columns, count, 2 * sources.seed + stored_.size()), count == 1 ? 2U : 3U});
  };
  add(m, k, sources.transpose_a);
  add(k, n, sources.transpose_b);
}

void Problem::read(const ProblemSources& sources) {
  if (!sources.type.empty())
    throw InputError("--type is for --synthetic; the type of a file's matrix comes from its data");
  if (!sources.b.empty()) {
    stored_.push_back(read_one(sources.a));
    stored_.push_back(read_one(sources.b));
    return;
  }
  stored_ = formats::read_matrices(sources.a);
  if (stored_.size() != 2) {
    throw InputError(
        fmt::format("{}: gemm needs B too, unless A is a MachSuite file of two sections", sources.a.string()));
  }
}

std::vector<std::uint64_t> Problem::result_shape() const {
  std::vector<std::uint64_t> shape;
  if (stored_[0].rank == 3 || stored_[1].rank == 3) shape.push_back(batches());
  if (stored_[0].rank != 1) shape.push_back(a_.rows);
  if (stored_[1].rank != 1) shape.push_back(b_.columns);
  return shape;
}

}  // namespace starling::gemm
