starling_add_test(fuzz corpus_test.cpp targets.cpp)

if(STARLING_SANITIZERS MATCHES fuzzer)
  add_executable(fuzzer fuzzer.cpp targets.cpp)
  target_include_directories(fuzzer PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(fuzzer PRIVATE STARLING_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(fuzzer PRIVATE starling starling_warnings)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
