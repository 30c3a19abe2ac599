starling_add_test(estimate
  arithmetic_test.cpp command_test.cpp habits_test.cpp inputs_test.cpp memories_test.cpp model_test.cpp
  simulation_test.cpp
  NEEDS starling_cli estimate_benches)

# Random RTL and the known blocks, under Verilator. The designs are the same in every build.
set(STARLING_RANDOM_DESIGNS 12 CACHE STRING "How many random designs the estimator's lowering is tested on")
set(cycles 200)
set(model ${CMAKE_CURRENT_BINARY_DIR}/model)
set(random ${CMAKE_CURRENT_BINARY_DIR}/random.sv)
file(GLOB blocks ${PROJECT_SOURCE_DIR}/rtl/blocks/*.sv)
set(benches ${CMAKE_CURRENT_SOURCE_DIR}/benches.sv ${CMAKE_CURRENT_SOURCE_DIR}/blocks_bench.sv ${blocks})

add_executable(estimate_random_rtl random_rtl.cpp)
add_custom_command(OUTPUT ${random} ${model}/Vbenches.cpp
  COMMAND estimate_random_rtl ${random} 1 ${STARLING_RANDOM_DESIGNS}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${model}
  COMMAND ${STARLING_VERILATOR} --cc --top-module benches --Mdir ${model} --output-split 0 -Wno-lint -Wno-fatal
          -GDESIGNS=${STARLING_RANDOM_DESIGNS} -GCYCLES=${cycles} ${random} ${benches}
  COMMAND sh -c "cat model/*.cpp >whole_model.cc"
  BYPRODUCTS whole_model.cc DEPENDS estimate_random_rtl ${benches} VERBATIM)
file(CONFIGURE OUTPUT cold_model.cpp CONTENT [[
#include "whole_model.cc"
int main() {
  Vbenches benches;
  for (int edge = 0; edge < 2 * 4010; ++edge) benches.clk = edge % 2, benches.eval();
}
]])
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/cold_model.cpp PROPERTIES OBJECT_DEPENDS ${model}/Vbenches.cpp)
add_executable(estimate_benches ${CMAKE_CURRENT_BINARY_DIR}/cold_model.cpp)
target_include_directories(estimate_benches SYSTEM PRIVATE ${model})
target_link_libraries(estimate_benches PRIVATE starling_verilated)
set(tools estimate_random_rtl estimate_benches)

if(TARGET starling_front)
  add_executable(estimate_trace_netlist trace_netlist.cpp)
  target_link_libraries(estimate_trace_netlist PRIVATE starling_front starling_warnings)
  add_dependencies(estimate_test estimate_trace_netlist starling-estimator)
  list(APPEND tools estimate_trace_netlist)
endif()
set_target_properties(${tools} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(estimate_random_rtl PRIVATE -O0)
target_compile_options(estimate_benches PRIVATE -O0 -w)
target_compile_definitions(estimate_test PRIVATE RANDOM_DESIGNS=${STARLING_RANDOM_DESIGNS} RANDOM_CYCLES=${cycles})
