# Engines as wide as the stream, narrower and wider.
starling_add_card(unruly ENGINE unruly SOURCES unruly.sv PARAMETERS Bytes=16 STREAM_BITS 128 ERROR REGISTERS)
starling_add_card(narrow ENGINE unruly SOURCES unruly.sv PARAMETERS Bytes=4
  STREAM_BITS 256 IN_BITS 32 OUT_BITS 32 ERROR REGISTERS)
starling_add_card(wide ENGINE unruly SOURCES unruly.sv PARAMETERS Bytes=64
  STREAM_BITS 128 IN_BITS 512 OUT_BITS 512 ERROR REGISTERS)

starling_add_card(foreign ENGINE foreign SOURCES foreign.sv STREAM_BITS 128 CONNECT offset=5 RESIDENT)

# For scripts/coverage and scripts/mutate: other sizes of the shipped engines.
function(add_card_like name card)
  file(STRINGS ${PROJECT_BINARY_DIR}/cards/${card}-128.f sources)
  list(POP_BACK sources)
  starling_add_card(${name} SOURCES ${sources} STREAM_BITS 128 ERROR REGISTERS ON_DEMAND ${ARGN})
endfunction()
# Its hashes fill every bit of a sink.
add_card_like(murmur_resident murmur ENGINE murmur_engine PARAMETERS Lanes=4 RESIDENT)
add_card_like(bloom_flags_small bloom_flags8 ENGINE bloom_flags_engine PARAMETERS Lanes=4 OUT_BITS 32 RESIDENT)
# A small array, with queues so deep that its lists of tiles and blocks fill too.
add_card_like(gemm_queued gemm_nitefury ENGINE gemm_engine IN_BITS 32 OUT_BITS 128
  PARAMETERS Rows=8 Columns=4 PanelRows=32 PanelDepth=128 ResultDepth=64 BankDepth=256 WeightDepth=128)
