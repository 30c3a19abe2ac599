# Attached as a user's engine is: starling_add_card finds its streams, registers and masters by their names.
set(sources bfs_map_pkg.sv bfs_edges.sv bfs_visited.sv bfs_engine.sv
  ../common/fifo.sv ../common/memory_reader.sv ../common/memory_writer.sv ../shell/axil_slave.sv)
list(TRANSFORM sources PREPEND ${STARLING_RTL_DIR}/bfs/)

foreach(bits 128 256 512)
  starling_add_card(bfs ENGINE bfs_engine SOURCES ${sources} STREAM_BITS ${bits})
endforeach()
starling_command_needs_engine(bfs bfs)
starling_command_needs_engine(selftest bfs)
