#include <fmt/format.h>

#include "host/engines/gemm/cpu_gemm.hpp"
#include "host/engines/gemm/products.hpp"

namespace starling {
namespace {

void check_shapes(const MatrixView& a, const MatrixView& b) {
  const auto refuse = [&](std::string_view cause) {
    throw InputError(fmt::format("A is {} and B is {}: {}", a.shape(), b.shape(), cause));
  };
  if (a.columns != b.rows) refuse("A must have as many columns as B has rows");
  if (a.batches != b.batches && a.batches != 1 && b.batches != 1) refuse("their batches differ in number");
  for (const MatrixView* operand : {&a, &b}) {
    const std::string fault = find_size_fault(operand->rows, operand->columns, operand->batches);
    if (!fault.empty()) refuse(fault);
    if (operand->data == nullptr && operand->rows * operand->columns * operand->batches > 0) refuse("one has no data");
  }
}

void check_options(const GemmOptions& options, bool floats, std::size_t columns) {
  if (floats && (options.relu || !options.bias.empty() || !options.scales.empty())) {
    throw InputError("bias, ReLU and scales are for integer operands, and these are floats");
  }
  for (const auto& [name, size] : {std::pair("biases", options.bias.size()), {"scales", options.scales.size()}}) {
    if (size <= 1 || size == columns) continue;
    throw InputError(fmt::format("there are {} {}; give one, or one for each of C's {} columns", size, name, columns));
  }
  for (const float scale : options.scales) {
    if (!(scale >= 0 && scale < 0x1p24F))
      throw InputError(fmt::format("the scale {} is not from 0 to below 2^24", scale));
  }
  if (const double tolerance = options.tolerance.value_or(0); !(tolerance >= 0 && tolerance < 1)) {
    throw InputError(fmt::format("the tolerance {} is not from 0 to below 1", tolerance));
  }
}

Element result_type(Element a, Element b, const GemmOptions& options) {
  if (a == Element::float32 && b == Element::float32) return Element::float32;
  if (is_float(a) || is_float(b)) return Element::float64;
  return options.scales.empty() ? Element::int64 : Element::int8;
}

}  // namespace

GemmResult multiply(Device& device, const MatrixView& a, const MatrixView& b, const GemmOptions& options) {
  const Element type = result_type(a.type, b.type, options);
  check_shapes(a, b);
  check_options(options, is_float(type), b.columns);
  const gemm::Shape shape{a.batches == 1 ? b.batches : a.batches, a.rows, b.columns, a.columns};

  GemmResult result;
  result.c = Matrix(type, shape.m, shape.n, shape.batches);
  gemm::CardProduct card(device, shape, options);
  if (result.c.size() > 0) {
    (is_float(type) ? gemm::multiply_floats : gemm::multiply_integers)(card, a, b.transposed(), options, result);
  }
  std::move(card).report(result);

  if (options.verify) verify_product(a, b, result.c.view(), options);
  if (options.beside_cpu && result.c.size() * shape.k > 0) {
    const bool is_narrow = !is_float(type) && result.passes == 1;
    result.cpu = gemm::time_cpu_gemm(a, b,
                                     is_narrow                  ? Element::int8
                                     : type == Element::float32 ? type
                                                                : Element::float64);
  }
  return result;
}

}  // namespace starling
