find_package(nlohmann_json REQUIRED)

starling_add_benchmark(advise slowdown.cpp)
starling_add_benchmark(advise_accuracy accuracy.cpp LINK nlohmann_json::nlohmann_json)
target_compile_definitions(advise_accuracy_bench PRIVATE STARLING_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
foreach(target advise_bench advise_accuracy_bench)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
