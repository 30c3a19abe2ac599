// The figures of docs/benchmarks.md for the hash and Bloom engines. Compare rows of one run only.
#include <benchmark/benchmark.h>

#include <cstring>
#include <random>

#include "host/device/framing.hpp"
#include "sim/axi_checker.hpp"
#include "sim/loaded_card.hpp"
#include "starling/bloom.hpp"
#include "starling/map/bloom.hpp"
#include "starling/murmur.hpp"
#include "starling/scoring.hpp"
#include "starling/server.hpp"
#include "starling/workload.hpp"

namespace starling {
namespace {

/// The tutorial's data, in memory, so that no row pays for making it.
struct Documents {
  Documents() {
    Workload work = synthetic_workload(2400, 1);
    profile = work.profile;
    std::size_t begun = 0;
    for (WordBlock block; work.corpus->read(block, 1 << 20);) {
      for (const std::uint32_t end : block.document_ends) {
        lengths.push_back(words.size() + end - std::exchange(begun, words.size() + end));
      }
      words.insert(words.end(), block.words.begin(), block.words.end());
    }
  }

  Profile profile;
  std::vector<Word> words;
  std::vector<std::uint32_t> lengths;
};

const Documents& documents() {
  static const Documents made;
  return made;
}

void report_time_for_each(benchmark::State& state, const char* name, std::size_t count) {
  using benchmark::Counter;
  state.counters[name] = Counter(count, Counter::Flags(Counter::kIsIterationInvariantRate | Counter::kInvert));
}

/// The baseline: hash and probe one word at a time, in plain C++.
void scalar_yardstick(benchmark::State& state) {
  const auto mix = [](std::uint32_t x) {
    x *= 0x5bd1e995;
    x = (x ^ x >> 13) * 0x5bd1e995;
    return x ^ x >> 15;
  };
  std::vector<std::uint32_t> filter(BloomFilter::kBits / 32);
  std::memcpy(filter.data(), BloomFilter(documents().profile).bytes().data(), filter.size() * 4);
  const auto bit = [&](std::uint32_t index) { return (filter[index >> 5 & 0x3fff] >> index % 32 & 1) != 0; };
  for ([[maybe_unused]] auto run : state) {
    std::uint64_t sum = 0;
    for (const Word word : documents().words) {
      const std::uint32_t first = mix(word >> 8 ^ 2);
      if (bit(first) && bit(first + mix(word >> 8 ^ 6))) sum += word & 255;
    }
    benchmark::DoNotOptimize(sum);
  }
  report_time_for_each(state, "word", documents().words.size());
}

void tuned_cpu(benchmark::State& state) {
  const auto& [profile, words, lengths] = documents();
  for ([[maybe_unused]] auto run : state) {
    benchmark::DoNotOptimize(score_documents_on_cpu(*memory_corpus(words, lengths), profile));
  }
  report_time_for_each(state, "word", words.size());
}

/// The verilated card with no link, DMA, checker or host: a beat is offered on every clock, and replies are dropped.
void bare_verilator_loop(benchmark::State& state) {
  sim::LoadedCard card(STARLING_BINARY_DIR "/cards/bloom-256.so", {});
  auto& in = card.pins.in;
  const auto& out = card.pins.out;
  const auto run_job = [&](const Request& request) {
    const Frame header = make_header(request, 0);
    in = {.h2c_keep = sim::keep_mask(32), .h2c_valid = true, .c2h_ready = true};
    for (const std::span<const std::byte> part :
         {std::span<const std::byte>(std::as_bytes(std::span(header))), request.payload}) {
      for (std::size_t at = 0; at < part.size(); card.clock()) {
        in.h2c_data = &part[at];
        in.h2c_last = part.data() == request.payload.data() && at + 32 == part.size();
        at += out.h2c_ready ? 32 : 0;
      }
    }
    for (in.h2c_valid = false; !(out.c2h_valid && out.c2h_last);) card.clock();
    card.clock();
  };
  const BloomFilter filter(documents().profile);
  const auto words = std::span(documents().words).first(documents().words.size() / 8 * 8);
  for ([[maybe_unused]] auto run : state) {
    run_job({.args = {1}, .payload = filter.bytes()});
    run_job({.payload = std::as_bytes(words)});
  }
  report_time_for_each(state, "word", words.size());
}

void score_on_card(benchmark::State& state, bool served) {
  const Server server;
  Device device("bloom", {.board = load_board("vc709"), .endpoint = served ? server.endpoint() : "sim"});
  const auto& [profile, words, lengths] = documents();
  for ([[maybe_unused]] auto run : state) {
    benchmark::DoNotOptimize(score_documents(device, *memory_corpus(words, lengths), profile));
  }
  report_time_for_each(state, "word", words.size());
}

void hash_on_card(benchmark::State& state, bool served) {
  std::mt19937_64 random(1);
  Keys keys;
  for (int i = 0; i < 1'000'000; ++i) keys.add(std::string(1 + random() % 64, static_cast<char>(random())));
  const Server server;
  Device device("murmur", {.endpoint = served ? server.endpoint() : "sim"});
  Timing timing;
  for ([[maybe_unused]] auto run : state) timing = hash_keys(device, keys).timing;
  const double key_gbps = static_cast<double>(keys.bytes_from(0)) / timing.end_to_end_ms / 1e6;
  state.counters["share_of_link"] = key_gbps / sim::peak_h2c_gbps(device.board().link);
  state.counters["host_share"] = timing.host_ms / timing.end_to_end_ms;
  report_time_for_each(state, "key", keys.size());
}

void in_wall_time(benchmark::internal::Benchmark* row) {
  row->UseRealTime()->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(scalar_yardstick)->Apply(in_wall_time);
BENCHMARK(tuned_cpu)->Apply(in_wall_time);
BENCHMARK(bare_verilator_loop)->Apply(in_wall_time);
BENCHMARK_CAPTURE(score_on_card, in_process, false)->Apply(in_wall_time);
BENCHMARK_CAPTURE(score_on_card, zeromq, true)->Apply(in_wall_time);
BENCHMARK_CAPTURE(hash_on_card, in_process, false)->Apply(in_wall_time);
BENCHMARK_CAPTURE(hash_on_card, zeromq, true)->Apply(in_wall_time);

}  // namespace
}  // namespace starling
