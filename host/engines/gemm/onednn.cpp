#include <oneapi/dnnl/dnnl.h>

#include <string>

#include "cpu_module.hpp"

extern "C" void omp_set_num_threads(int threads);

const char* starling_cpu_name() {
  static const std::string name =
      "oneDNN " + std::to_string(dnnl_version()->major) + "." + std::to_string(dnnl_version()->minor);
  return name.c_str();
}

bool starling_cpu_gemm(int item_bytes, int m, int n, int k, const void* a, const void* b, void* c) {
  omp_set_num_threads(1);
  const int32_t no_offset = 0;
  return item_bytes == 1 && dnnl_gemm_s8s8s32('N', 'N', 'F', m, n, k, 1, static_cast<const int8_t*>(a), k, 0,
                                              static_cast<const int8_t*>(b), n, 0, 0, static_cast<int32_t*>(c), n,
                                              &no_offset) == dnnl_success;
}
