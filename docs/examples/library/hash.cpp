#include <cstdio>

#include "starling/murmur.hpp"

int main() try {
  starling::Device device("murmur", {.board = starling::load_board("kc705")});
  starling::Keys keys;
  keys.add("foobar");
  keys.add("abc");
  const starling::HashResult result = starling::hash_keys(device, keys, {.seed = 0x9747b28c});
  for (const std::uint32_t hash : result.hashes) std::printf("%08x\n", hash);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
