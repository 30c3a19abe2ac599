starling_add_layer(resident ladder.cpp resident.cpp)
