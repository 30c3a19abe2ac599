starling_add_test(memory bfs_test.cpp buffers_test.cpp model_test.cpp ports_test.cpp resident_test.cpp
  NEEDS starling_cli cards_bfs card_foreign_128 card_bloom_128 card_bloom_resident_128 card_bloom_flags8_128)
target_compile_definitions(memory_test PRIVATE STARLING_CMAKE="${CMAKE_COMMAND}")
