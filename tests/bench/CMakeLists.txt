find_package(benchmark REQUIRED)

# starling_add_benchmark(NAME SOURCES... [LINK libraries...]): build/bench/NAME_bench. Tests never run them.
function(starling_add_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK")
  add_executable(${name}_bench ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${name}_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  target_include_directories(${name}_bench PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name}_bench PRIVATE STARLING_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(${name}_bench PRIVATE starling starling_warnings fmt::fmt benchmark::benchmark_main ${arg_LINK})
endfunction()

starling_add_subfolders()
