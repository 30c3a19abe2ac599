starling_add_layer(selftest selftest.cpp)
target_compile_options(starling_selftest PRIVATE -O1)
