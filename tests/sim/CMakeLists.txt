starling_add_test(sim axi_checker_test.cpp link_test.cpp)
