starling_add_layer(memory buffer.cpp heap.cpp route.cpp)
