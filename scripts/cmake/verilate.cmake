# Verilates a card into MODEL, then gathers the files, whose names vary, into two units with fixed names: the code
# that runs every clock, and the code that runs once and is not worth optimising.
file(REMOVE_RECURSE ${MODEL})
execute_process(
  COMMAND ${VERILATOR} --cc --prefix Vcard --top-module starling_card --Mdir ${MODEL} --timescale 1ps/1ps --no-timing
          --x-assign unique --x-initial unique --output-split 0 -Wno-fatal ${ARGUMENTS}
  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)

file(GLOB hot RELATIVE ${MODEL} ${MODEL}/*.cpp)
list(TRANSFORM hot REPLACE "^.+$" "#include <\\0>\n")
set(cold ${hot})
list(FILTER cold INCLUDE REGEX "Slow|Syms")
list(FILTER hot EXCLUDE REGEX "Slow|Syms")
file(WRITE ${MODEL}/hot_model.inc ${hot})
file(WRITE ${MODEL}/cold_model.cpp ${cold})
