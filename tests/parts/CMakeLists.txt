starling_add_test(parts part_test.cpp)
