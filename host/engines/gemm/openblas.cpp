#include <cblas.h>

#include <string>

#include "cpu_module.hpp"

const char* starling_cpu_name() {
  static const std::string name = std::string("OpenBLAS (") + openblas_get_corename() + " kernel)";
  return name.c_str();
}

bool starling_cpu_gemm(int item_bytes, int m, int n, int k, const void* a, const void* b, void* c) {
  openblas_set_num_threads(1);
  const auto run = [&]<typename T>(auto gemm, T one) {
    gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, one, static_cast<const T*>(a), k, static_cast<const T*>(b),
         n, 0, static_cast<T*>(c), n);
  };
  if (item_bytes == sizeof(float)) run(cblas_sgemm, 1.0F);
  if (item_bytes == sizeof(double)) run(cblas_dgemm, 1.0);
  return item_bytes != 1;
}
