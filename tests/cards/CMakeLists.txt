# Engines as wide as the stream, narrower and wider.
starling_add_card(unruly ENGINE unruly SOURCES unruly.sv PARAMETERS Bytes=16 STREAM_BITS 128 ERROR REGISTERS)
starling_add_card(narrow ENGINE unruly SOURCES unruly.sv PARAMETERS Bytes=4
  STREAM_BITS 256 IN_BITS 32 OUT_BITS 32 ERROR REGISTERS)
starling_add_card(wide ENGINE unruly SOURCES unruly.sv PARAMETERS Bytes=64
  STREAM_BITS 128 IN_BITS 512 OUT_BITS 512 ERROR REGISTERS)

starling_add_card(foreign ENGINE foreign SOURCES foreign.sv STREAM_BITS 128 CONNECT offset=5 RESIDENT)
