#include <iostream>

#include "starling/bloom.hpp"
#include "starling/server.hpp"
#include "starling/workload.hpp"

int main() try {
  const starling::Server server;  // or `starling serve`, in another process
  starling::Device device("bloom", {.endpoint = server.endpoint()});

  // Two documents. A word is its id << 8 | its frequency.
  const std::vector<starling::Word> words = {7 << 8 | 2, 8 << 8 | 1, 7 << 8 | 5};
  const std::vector<std::uint32_t> lengths = {2, 1};
  const starling::Profile profile = {{.id = 7, .weight = 10}};
  const auto result = starling::score_documents(device, *starling::memory_corpus(words, lengths), profile);
  for (const std::uint64_t score : result.scores) std::cout << score << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
