# The cards that Starling ships: each engine as wide as each board's stream.
set(murmur_sources murmur_map_pkg.sv murmur_multiply.sv murmur_finish.sv murmur_lane.sv murmur_engine.sv
  ../common/delay_line.sv ../common/lane_compactor.sv)
list(TRANSFORM murmur_sources PREPEND ${STARLING_RTL_DIR}/murmur/)

set(bloom_sources bloom_map_pkg.sv bloom_pkg.sv bloom_arbiter.sv bloom_confirm.sv bloom_filter.sv bloom_group.sv
  bloom_hash.sv bloom_loader.sv bloom_engine.sv ../murmur/murmur_multiply.sv ../murmur/murmur_finish.sv
  ../common/delay_line.sv ../common/fifo.sv ../common/lane_compactor.sv)
list(TRANSFORM bloom_sources PREPEND ${STARLING_RTL_DIR}/bloom/)

foreach(lanes 4 8 16)
  math(EXPR bits "32 * ${lanes}")
  math(EXPR hit_bits "64 + 64 * (${lanes} / 16)")
  starling_add_card(murmur ENGINE murmur_engine SOURCES ${murmur_sources} PARAMETERS Lanes=${lanes}
    STREAM_BITS ${bits} ERROR REGISTERS)
  starling_add_card(bloom ENGINE bloom_engine SOURCES ${bloom_sources} PARAMETERS Lanes=${lanes}
    STREAM_BITS ${bits} OUT_BITS ${hit_bits} ERROR REGISTERS)
endforeach()
