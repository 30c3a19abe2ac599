starling_add_test(formats atomic_file_test.cpp csv_test.cpp line_reader_test.cpp matrix_file_test.cpp
  npy_test.cpp table_reader_test.cpp)
