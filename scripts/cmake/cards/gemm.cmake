set(sources gemm_map_pkg.sv gemm_pkg.sv gemm_array.sv gemm_banks.sv gemm_drain.sv gemm_grid.sv gemm_loader.sv
  gemm_panels.sv gemm_quantiser.sv gemm_queue.sv gemm_sequencer.sv gemm_skew.sv gemm_stock.sv gemm_engine.sv
  ../common/delay_line.sv ../common/fifo.sv ../common/skid_buffer.sv)
list(TRANSFORM sources PREPEND ${STARLING_RTL_DIR}/gemm/)

add_custom_target(cards_gemm)
add_custom_target(cards_gemm_debug)

function(starling_add_gemm_card name bits rows columns)
  math(EXPR in_bits "8 * ${columns}")
  math(EXPR out_bits "32 * ${columns}")
  starling_add_card(${name} ENGINE gemm_engine SOURCES ${sources} PARAMETERS Rows=${rows} Columns=${columns} ${ARGN}
    STREAM_BITS ${bits} IN_BITS ${in_bits} OUT_BITS ${out_bits} ERROR REGISTERS)
  # At -O2, GCC passes over the grid's loops.
  target_compile_options(card_${name}_${bits} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
  target_compile_options(card_${name}_${bits}_debug PRIVATE -O2 $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
  add_dependencies(cards_gemm card_${name}_${bits})
  add_dependencies(cards_gemm_debug card_${name}_${bits}_debug)
endfunction()

starling_add_gemm_card(gemm_litefury 128 48 8 BankDepth=4096 WeightDepth=1024)
starling_add_gemm_card(gemm_nitefury 128 80 16)
starling_add_gemm_card(gemm_kc705 128 96 16)
starling_add_gemm_card(gemm_vc709 256 192 32 PanelDepth=8192 ResultDepth=4096)
starling_add_gemm_card(gemm_u200 512 192 32 PanelDepth=8192 ResultDepth=4096)
# For the Spartan-7 XC7S50, which has no link: this card lets it run behind another board's.
starling_add_gemm_card(gemm_xc7s50 128 56 4 PanelRows=256 BankDepth=4096 WeightDepth=1024)

# A board.toml that names no GEMM card asks for "gemm", which is the card of a built-in board with its stream.
function(starling_default_gemm_card name bits)
  foreach(suffix "" _debug)
    string(REPLACE _ . extension "${suffix}.so")
    set(link ${PROJECT_BINARY_DIR}/cards/gemm-${bits}${extension})
    add_custom_command(OUTPUT ${link} COMMAND ${CMAKE_COMMAND} -E create_symlink ${name}-${bits}${extension} ${link} VERBATIM)
    add_custom_target(card_gemm_${bits}${suffix} DEPENDS ${link})
    add_dependencies(card_gemm_${bits}${suffix} card_${name}_${bits}${suffix})
    add_dependencies(cards_gemm${suffix} card_gemm_${bits}${suffix})
    add_dependencies(cards${suffix} card_gemm_${bits}${suffix})
  endforeach()
endfunction()

starling_default_gemm_card(gemm_nitefury 128)
starling_default_gemm_card(gemm_vc709 256)
starling_default_gemm_card(gemm_u200 512)

starling_command_needs_engine(gemm gemm)
starling_command_needs_engine(demo gemm)
