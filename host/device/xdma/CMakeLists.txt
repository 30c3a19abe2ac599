starling_add_layer(xdma driver.cpp transport.cpp)
