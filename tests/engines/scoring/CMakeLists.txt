starling_add_test(scoring
  bloom_filter_test.cpp id_corpora_test.cpp murmur2_test.cpp synthetic_test.cpp tally_test.cpp text_corpus_test.cpp
  LINK hwy)
