starling_add_test(bloom bloom_engine_test.cpp)
