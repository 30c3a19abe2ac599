find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# starling_add_test(NAME SOURCES... [LINK libraries...] [NEEDS targets...])
# One program for each folder, compiled as one unit, because GoogleTest's headers cost more than the tests.
function(starling_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK;NEEDS")
  add_executable(${name}_test ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${name}_test PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${name}_test PRIVATE -O0)
  target_compile_definitions(${name}_test PRIVATE
    STARLING_SOURCE_DIR="${PROJECT_SOURCE_DIR}" STARLING_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(${name}_test PRIVATE
    starling starling_warnings fmt::fmt GTest::gmock GTest::gtest_main rapidcheck ${arg_LINK})
  if(arg_NEEDS)
    add_dependencies(${name}_test ${arg_NEEDS})
  endif()
  # RapidCheck takes its seed from the environment; a fixed one makes every run the same.
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

starling_add_subfolders()
