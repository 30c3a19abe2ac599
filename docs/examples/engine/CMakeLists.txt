cmake_minimum_required(VERSION 3.25)
project(example CXX)

find_package(Starling REQUIRED)
find_package(GTest REQUIRED)

# 128 bits is the stream of nitefury, litefury, ac701 and kc705. Add a card of 256 for vc709.
starling_add_card(example ENGINE example_engine SOURCES rtl/example_engine.sv STREAM_BITS 128)

add_executable(example_test example_test.cpp)
target_link_libraries(example_test PRIVATE Starling::starling GTest::gtest_main)
target_compile_definitions(example_test PRIVATE CARDS="${PROJECT_BINARY_DIR}/cards")
add_dependencies(example_test cards_example)
add_custom_target(check COMMAND example_test USES_TERMINAL)

enable_testing()
add_test(NAME example COMMAND example_test)

starling_add_cases(example SOURCES example_cases.cpp)
add_custom_target(regress COMMAND Starling::cli regress --cards ${PROJECT_BINARY_DIR}/cards --card example USES_TERMINAL)
add_dependencies(regress cases_example cards_example_debug)
