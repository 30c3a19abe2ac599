// What the engines sustain when fed on every clock. The counters are exact; the times mean nothing.
#include <benchmark/benchmark.h>

#include <random>

#include "starling/map/bloom.hpp"
#include "starling/map/murmur.hpp"
#include "starling/murmur.hpp"
#include "starling/scoring.hpp"
#include "starling/workload.hpp"
#include "tests/support/boards.hpp"

namespace starling::test {
namespace {

constexpr std::size_t kWords = 1 << 18;
constexpr std::uint32_t kOneBankId = 146;  // both of its bits lie in one bank

void bloom_words_a_clock(benchmark::State& state) {
  Device device("bloom", fed_directly(kOneBoardForEachWidth.at(state.range(0))));
  const auto measure = [&](const char* name, const Profile& profile, std::span<const Word> words) {
    const BloomFilter filter(profile);
    device.submit({.args = {1}, .payload = filter.bytes()}).wait();
    const Reply reply = device.submit({.payload = std::as_bytes(words)}).wait();
    state.counters[name] = static_cast<double>(words.size()) / static_cast<double>(reply.counters.cycles);
  };
  const auto measure_workload = [&](const char* name, const Workload& work) {
    WordBlock block;
    work.corpus->read(block, kWords);
    measure(name, work.profile, block.words);
  };
  for ([[maybe_unused]] auto run : state) {
    const Workload tutorial = synthetic_workload(100, 1);
    measure_workload("tutorial", tutorial);
    measure_workload("text", open_workload("/usr/share/common-licenses", STARLING_BINARY_DIR "/examples/patents.csv"));
    std::vector<Word> hits(kWords);
    for (std::size_t i = 0; i < kWords; ++i) hits[i] = tutorial.profile[i % tutorial.profile.size()].id << 8;
    measure("all_hits", tutorial.profile, hits);
    measure("one_miss", {}, std::vector<Word>(kWords, 1 << 8));
    measure("one_hit", {{1, 1}}, std::vector<Word>(kWords, 1 << 8));
    measure("one_hit_one_bank", {{kOneBankId, 1}}, std::vector<Word>(kWords, kOneBankId << 8));
  }
  state.counters["lanes"] = device.read_engine(map::bloom::kRegLanes);
}

void murmur_blocks_a_clock(benchmark::State& state) {
  Device device("murmur", fed_directly(kOneBoardForEachWidth.at(state.range(0))));
  const double lanes = state.counters["lanes"] = device.read_engine(map::murmur::kRegLanes);
  std::mt19937_64 random(1);
  Keys keys;
  std::size_t blocks = 0;
  while (keys.size() < 100'000) {
    keys.add(std::string(1 + random() % 64, 'k'));
    blocks += (keys[keys.size() - 1].size() + 3) / 4;
  }
  for ([[maybe_unused]] auto run : state) {
    const auto cycles = static_cast<double>(hash_keys(device, keys).timing.counters.cycles);
    state.counters["each_lane"] = static_cast<double>(blocks) / cycles / lanes;
  }
}

BENCHMARK(bloom_words_a_clock)->DenseRange(0, 2)->Iterations(1);
BENCHMARK(murmur_blocks_a_clock)->DenseRange(0, 2)->Iterations(1);

}  // namespace
}  // namespace starling::test
