#include "host/formats/matrix_file.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/formats/matrix_numbers.hpp"
#include "host/formats/npy.hpp"

namespace starling::formats {
namespace {

using Kind = NpyHeader::Kind;

Kind kind_of(Element type) {
  const bool is_signed = with_type(type, []<typename T>(T) { return std::is_signed_v<T>; });
  return is_float(type) ? Kind::floating : is_signed ? Kind::signed_integer : Kind::unsigned_integer;
}

float from_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const float special =
      fraction == 0 ? std::numeric_limits<float>::infinity() : std::numeric_limits<float>::quiet_NaN();
  const float magnitude =
      exponent == 31 ? special
                     : std::ldexp(static_cast<float>(fraction + (exponent > 0 ? 1024 : 0)), std::max(exponent, 1) - 25);
  return bits >> 15 != 0 ? -magnitude : magnitude;
}

StoredMatrix read_npy_matrix(const std::filesystem::path& path) {
  NpyReader reader(path);
  const NpyHeader& header = reader.header();
  const std::size_t rank = header.shape.size();
  if (rank > 3) reader.fail(fmt::format("the array has {} dimensions; a batch of matrices has 3", rank));
  std::vector<std::uint64_t> shape = header.shape;
  shape.insert(shape.begin(), 3 - rank, 1);
  if (const std::string fault = find_size_fault(shape[1], shape[2], shape[0]); !fault.empty()) reader.fail(fault);

  const bool is_half = header.kind == Kind::floating && header.item_bytes == 2;
  const char* family = header.kind == Kind::floating ? "float" : header.kind == Kind::signed_integer ? "int" : "uint";
  const Element type = parse_element(fmt::format("{}{}", family, is_half ? 32 : 8 * header.item_bytes));
  Matrix matrix(type, shape[1], shape[2], shape[0],
                header.fortran_order ? Matrix::Order::column_major : Matrix::Order::row_major);
  if (is_half) {
    std::vector<std::uint16_t> halves(matrix.size());
    reader.read(std::as_writable_bytes(std::span(halves)));
    std::ranges::transform(halves, matrix.elements<float>().begin(), from_half);
  } else {
    reader.read(matrix.bytes());
  }
  return {std::move(matrix), rank};
}

/// The extension that suits a file's first bytes. Those of a pipe cannot be read twice, so its name must do.
std::string format_of(const std::filesystem::path& path) {
  std::string start(256, '\0');
  if (std::error_code error; path != "-" && std::filesystem::is_regular_file(path, error)) InputFile(path).read(start);
  if (start.starts_with("\x93NUMPY") || start.starts_with("PK\3\4")) return ".npy";
  const std::string text = lower_case(start).erase(0, start.find_first_not_of("\xEF\xBB\xBF \t\r\n"));
  if (text.starts_with("%%matrixmarket")) return ".mtx";
  if (text.starts_with("%%")) return ".data";
  const std::string extension = lower_case(path.extension().string());
  return extension == ".data" && start[0] != '\0' ? ".csv" : extension;
}

/// A whole float keeps its ".0", so that it reads back as a float.
template <typename T>
void append_number(fmt::memory_buffer& text, T value) {
  const std::size_t begin = text.size();
  fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"),
                 std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value);
  if constexpr (std::is_floating_point_v<T>) {
    const std::string_view written(text.data() + begin, text.size() - begin);
    if (written.find_first_of(".en") == std::string_view::npos) text.append(std::string_view(".0"));
  }
}

}  // namespace

std::vector<StoredMatrix> read_matrices(const std::filesystem::path& path) {
  const std::string format = format_of(path);
  if (format == ".data") return read_machsuite(path);
  std::vector<StoredMatrix> matrices;
  matrices.push_back(format == ".npy"
                         ? read_npy_matrix(path)
                         : StoredMatrix{format == ".mtx" ? read_matrix_market(path) : read_csv_matrix(path)});
  return matrices;
}

void write_csv_matrix(const MatrixView& matrix, char separator, const TextSink& sink) {
  with_type(matrix.type, [&]<typename T>(T) {
    fmt::memory_buffer text;
    for (std::size_t batch = 0; batch < matrix.batches && matrix.columns > 0; ++batch) {
      if (batch > 0) sink("\n");
      for (std::size_t row = 0; row < matrix.rows; ++row) {
        text.clear();
        for (std::size_t column = 0; column < matrix.columns; ++column) {
          const T value = static_cast<const T*>(matrix.data)[matrix.offset(batch, row, column)];
          append_number(text, std::conditional_t<(sizeof(T) < 4), int, T>{value});
          text.push_back(column + 1 < matrix.columns ? separator : '\n');
        }
        sink({text.data(), text.size()});
      }
    }
  });
}

MatrixWriter::MatrixWriter(const std::filesystem::path& path, std::size_t batches)
    : extension_(lower_case(path.extension().string())), file_(path) {
  if (batches != 1 && extension_ != ".npy") {
    throw InputError(fmt::format("{}: only a .npy file can hold a batch of {} matrices", path.string(), batches));
  }
}

void MatrixWriter::commit(const Matrix& matrix, const std::vector<std::uint64_t>& shape) {
  const MatrixView& view = matrix.view();
  const TextSink sink = [this](std::string_view text) { file_.write(text); };
  if (extension_ == ".npy") {
    sink(encode_npy_header({kind_of(view.type), size_of(view.type), std::endian::native, false, shape}));
    sink({static_cast<const char*>(view.data), matrix.size() * size_of(view.type)});
  } else if (extension_ == ".mtx") {
    sink(fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n", is_float(view.type) ? "real" : "integer",
                     view.rows, view.columns));
    write_csv_matrix(view.transposed(), '\n', sink);
  } else {
    write_csv_matrix(view, extension_ == ".tsv" ? '\t' : ',', sink);
  }
  file_.commit();
}

}  // namespace starling::formats
