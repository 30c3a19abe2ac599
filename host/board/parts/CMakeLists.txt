starling_add_layer(parts part.cpp table.cpp)
