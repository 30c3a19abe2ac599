#include "host/engines/gemm/cpu_gemm.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <limits>

#include "host/engines/gemm/cpu_module.hpp"
#include "host/engines/gemm/operand.hpp"
#include "host/formats/library_folder.hpp"

namespace starling::gemm {
namespace {

constexpr int kMostRuns = 3;
/// A run so long has no warming up left to show.
constexpr double kLongRunNs = 1e8;

}  // namespace

std::optional<CpuGemm> time_cpu_gemm(const MatrixView& a, const MatrixView& b, Element type, Matrix* product) {
  const auto path = formats::library_folder() / (is_float(type) ? "libstarling_openblas.so" : "libstarling_onednn.so");
  // Never closed: both libraries keep threads.
  void* const module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (module == nullptr) return std::nullopt;
  const auto name = reinterpret_cast<decltype(&starling_cpu_name)>(dlsym(module, "starling_cpu_name"));
  const auto gemm = reinterpret_cast<decltype(&starling_cpu_gemm)>(dlsym(module, "starling_cpu_gemm"));

  const auto copy = type == Element::int8      ? dense_copy<std::int8_t>
                    : type == Element::float32 ? dense_copy<float>
                                               : dense_copy<double>;
  Matrix dense_a = copy(a);
  Matrix dense_b = copy(b);
  Matrix c(is_float(type) ? type : Element::int32, a.rows, b.columns, std::max(a.batches, b.batches));
  std::ranges::fill(c.bytes(), std::byte{});  // Page faults are not the library's.
  const auto start = [](Matrix& matrix, std::size_t batch) {
    return &matrix.bytes()[matrix.view().offset(batch, 0, 0) * size_of(matrix.view().type)];
  };

  bool accepted = true;
  double best_ns = std::numeric_limits<double>::infinity();
  for (int run = 0; run < kMostRuns && (run == 0 || best_ns < kLongRunNs); ++run) {
    best_ns = std::min(best_ns, thread_time_ns([&] {
                         for (std::size_t batch = 0; batch < c.view().batches; ++batch) {
                           accepted &= gemm(size_of(type), a.rows, b.columns, a.columns, start(dense_a, batch),
                                            start(dense_b, batch), start(c, batch));
                         }
                       }));
  }
  if (!accepted) return std::nullopt;
  if (product != nullptr) *product = std::move(c);
  return CpuGemm{fmt::format("{}, {}", name(), to_string(type)), best_ns / 1e6};
}

}  // namespace starling::gemm
