find_library(CSV_LIBRARY csv REQUIRED)

starling_add_layer(formats
  atomic_file.cpp csv.cpp descriptor.cpp input_file.cpp library_folder.cpp line_reader.cpp npy.cpp quote.cpp table_reader.cpp
  matrix.cpp matrix_csv.cpp matrix_file.cpp matrix_machsuite.cpp matrix_market.cpp matrix_numbers.cpp
  LINK ${CSV_LIBRARY})
