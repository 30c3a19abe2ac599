starling_add_layer(gemm
  blocking.cpp card_product.cpp case.cpp cpu_gemm.cpp float_product.cpp float_slices.cpp integer_product.cpp
  multiply.cpp operand.cpp packing.cpp pipeline.cpp problem.cpp reference.cpp
  LINK ${CMAKE_DL_LIBS})
# At -O2, GCC leaves loops of unknown length scalar.
target_compile_options(starling_gemm PRIVATE -ftree-vectorize)

# The CPU baselines are modules, so that only a run that times one pays for loading it. Either may be absent.
function(starling_add_cpu_gemm name library)
  find_library(STARLING_${name}_LIBRARY ${library})
  if(STARLING_${name}_LIBRARY)
    add_library(starling_${name} MODULE ${name}.cpp)
    target_link_libraries(starling_${name} PRIVATE starling_warnings ${STARLING_${name}_LIBRARY} ${ARGN})
    starling_command_needs_helpers(gemm starling_${name})
    starling_command_needs_helpers(demo starling_${name})
  endif()
endfunction()

starling_add_cpu_gemm(onednn dnnl gomp)
starling_add_cpu_gemm(openblas openblas)
