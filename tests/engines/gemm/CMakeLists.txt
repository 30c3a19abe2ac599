find_package(nlohmann_json REQUIRED)

starling_add_test(gemm command_test.cpp engine_test.cpp float_test.cpp integer_test.cpp speed_test.cpp stock_test.cpp
  LINK nlohmann_json::nlohmann_json NEEDS starling_cli cards_gemm card_gemm_xc7s50_128_debug)
