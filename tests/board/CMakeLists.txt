starling_add_test(board board_test.cpp)
