set(sources murmur_map_pkg.sv murmur_multiply.sv murmur_finish.sv murmur_lane.sv murmur_engine.sv
  ../common/delay_line.sv ../common/lane_compactor.sv)
list(TRANSFORM sources PREPEND ${STARLING_RTL_DIR}/murmur/)

foreach(lanes 4 8 16)
  math(EXPR bits "32 * ${lanes}")
  starling_add_card(murmur ENGINE murmur_engine SOURCES ${sources} PARAMETERS Lanes=${lanes}
    STREAM_BITS ${bits} ERROR REGISTERS)
endforeach()
starling_command_needs_engine(hash murmur)
starling_command_needs_engine(demo murmur)
