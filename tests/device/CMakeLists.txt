find_package(cppzmq REQUIRED)

starling_add_test(device device_test.cpp server_test.cpp timeline_test.cpp LINK cppzmq NEEDS card_unruly_128_debug)
