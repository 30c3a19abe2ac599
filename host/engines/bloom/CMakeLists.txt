starling_add_layer(resident further_profile.cpp ladder.cpp resident.cpp)
