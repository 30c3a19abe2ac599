set(sources bloom_map_pkg.sv bloom_pkg.sv bloom_arbiter.sv bloom_confirm.sv bloom_filter.sv bloom_group.sv
  bloom_hash.sv bloom_loader.sv bloom_engine.sv ../murmur/murmur_multiply.sv ../murmur/murmur_finish.sv
  ../common/delay_line.sv ../common/fifo.sv ../common/lane_compactor.sv)
list(TRANSFORM sources PREPEND ${STARLING_RTL_DIR}/bloom/)

foreach(lanes 4 8 16)
  math(EXPR bits "32 * ${lanes}")
  math(EXPR hit_bits "64 + 64 * (${lanes} / 16)")
  starling_add_card(bloom ENGINE bloom_engine SOURCES ${sources} PARAMETERS Lanes=${lanes}
    STREAM_BITS ${bits} OUT_BITS ${hit_bits} ERROR REGISTERS)
endforeach()
starling_command_needs_engine(score bloom)
starling_command_needs_engine(demo bloom)
