starling_add_benchmark(engines engines_bench.cpp rates_bench.cpp)
add_dependencies(engines_bench cards_bloom cards_murmur)
set_source_files_properties(engines_bench.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)  # for the yardstick
