starling_add_layer(sim
  axi_checker.cpp card_memory.cpp dma.cpp dram.cpp exchange.cpp link.cpp link_meter.cpp loaded_card.cpp
  register_port.cpp simulator.cpp
  LINK ${CMAKE_DL_LIBS})
