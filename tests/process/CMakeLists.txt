starling_add_test(process process_test.cpp)
