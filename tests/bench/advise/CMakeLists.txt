starling_add_benchmark(advise slowdown.cpp)
target_compile_options(advise_bench PRIVATE -O0)
