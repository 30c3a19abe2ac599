starling_add_benchmark(gemm gemm_bench.cpp)
add_dependencies(gemm_bench cards_gemm)
