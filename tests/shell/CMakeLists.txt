starling_add_test(shell framing_test.cpp registers_test.cpp)
