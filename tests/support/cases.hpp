// What every engine is put through.
#pragma once

#include <algorithm>

#include "starling/engine.hpp"
#include "tests/support/cards.hpp"

namespace starling::test {

inline std::unique_ptr<Case> generate(std::string_view engine, std::uint64_t seed, std::size_t size) {
  return std::ranges::find(built_in_engines(), engine, &Engine::name)->generate(seed, size);
}

/// Back to back on one card, with and without stalls.
inline void expect_random_cases_pass(std::string_view engine, std::uint64_t seeds, std::size_t largest) {
  for (const char* board : kOneBoardForEachWidth) {
    Device calm(engine, fed_directly(board));
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
      Device stormy(engine, on_board(board, seed));
      const auto work = generate(engine, seed, seed % 2 == 0 ? seed / 2 - 1 : seed * largest / seeds);
      for (Device* device : {&calm, &stormy}) {
        work->run(*device);
        ASSERT_NO_THROW(work->check()) << board << ", seed " << seed;
      }
    }
  }
}

inline void expect_recovery_from_resets(std::string_view engine, std::uint32_t job, std::size_t size) {
  int resets = 0;
  for (std::uint32_t cycle = 260; cycle < 400; cycle += 3) {
    Device device(engine, {.conditions = {.hang_job = job, .hang_cycle = cycle}});
    resets += kind_of_failure([&] { generate(engine, cycle, size)->run(device); }) ? 1 : 0;
    const auto next = generate(engine, cycle + 1, size);
    next->run(device);
    ASSERT_NO_THROW(next->check()) << "reset at " << cycle;
  }
  EXPECT_GT(resets, 20);
}

}  // namespace starling::test
