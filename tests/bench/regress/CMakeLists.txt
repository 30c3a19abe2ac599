starling_add_benchmark(regress regress_bench.cpp)
# It needs the debug cards, which take a while to build.
set_target_properties(regress_bench PROPERTIES EXCLUDE_FROM_ALL TRUE)
add_dependencies(regress_bench card_murmur_128_debug card_bloom_128_debug card_gemm_nitefury_128_debug)
