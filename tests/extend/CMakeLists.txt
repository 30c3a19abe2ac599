starling_add_test(extend projects_test.cpp xdma_test.cpp NEEDS starling_cli card_bfs_128 card_murmur_128)
