# slang brings its own Boost, fmt and C++ runtime, so it lives in a program of its own.
set(slang_prefix ${PROJECT_SOURCE_DIR}/.deps/estimate CACHE PATH "Where slang 11 and Boost's headers are installed")
if(NOT EXISTS ${slang_prefix}/lib/libsvlang.so)
  message(STATUS "No slang in ${slang_prefix}: `estimate` will read RTL only through --synth")
  return()
endif()

# Each is compiled as one unit: slang's headers cost more than our code, and the model gains from inlining.
function(add_unit name)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 POSITION_INDEPENDENT_CODE OFF)
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/host/include)
  target_link_libraries(${name} PRIVATE starling_warnings)
  target_link_libraries(starling_front PUBLIC ${name})
endfunction()

add_library(starling_front STATIC deep_stack.cpp $<TARGET_OBJECTS:starling_estimate_shared>)
target_link_directories(starling_front PUBLIC ${slang_prefix}/lib)
target_link_libraries(starling_front PRIVATE starling_warnings svlang Threads::Threads)

add_unit(starling_lowering
  access.cpp calls.cpp elaboration.cpp expressions.cpp instances.cpp module.cpp processes.cpp statements.cpp)
target_include_directories(starling_lowering SYSTEM PRIVATE ${slang_prefix}/include)
target_compile_definitions(starling_lowering PRIVATE SLANG_USE_THREADS NDEBUG)
target_compile_options(starling_lowering PRIVATE -O1)
add_unit(starling_netlist ../netlist/netlist.cpp ../netlist/sharing.cpp ../netlist/sweep.cpp ../netlist/tables.cpp
  ../netlist/words.cpp memory_files.cpp state.cpp)
add_unit(starling_model ../model/arithmetic.cpp ../model/cuts.cpp ../model/dsps.cpp ../model/fabric.cpp
  ../model/mapper.cpp ../model/memories.cpp ../model/model.cpp ../model/registers.cpp ../model/shift_registers.cpp)

add_executable(starling-estimator main.cpp)
target_link_libraries(starling-estimator PRIVATE starling_front starling_warnings)
foreach(command demo estimate estimate-check)
  starling_command_needs_helpers(${command} starling-estimator)
endforeach()
