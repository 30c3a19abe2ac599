#include "host/regress/provoke.hpp"

#include <cstring>

#include "host/engines/dice.hpp"
#include "host/engines/random_router.hpp"
#include "host/regress/expect.hpp"
#include "starling/map/bfs.hpp"
#include "starling/map/bloom.hpp"
#include "starling/map/gemm.hpp"
#include "starling/map/murmur.hpp"
#include "starling/memory.hpp"
#include "starling/scoring.hpp"

namespace starling::regress {
namespace {

constexpr std::size_t kFilterBytes = BloomFilter::kBits / 8;

void expect_refusal(Device& device, const Request& request, std::string_view what) {
  try {
    device.submit(request).wait();
  } catch (const DeviceError& error) {
    if (error.kind() == DeviceError::Kind::rejected) return;
    throw;
  }
  throw CheckError(fmt::format("the engine took {}", what));
}

/// Nor may a write there reach the shell's register at the same offset.
void expect_no_more_registers(Device& device, Dice& dice, std::uint32_t first_unmapped) {
  for (int i = 0; i < 4; ++i) {
    const std::uint32_t index = first_unmapped + dice.magnitude(dice.one_in(2) ? 7 : 1023 - first_unmapped);
    const std::uint32_t shells_own = device.read32(4 * index);
    device.write_engine(index, dice.one_in(2) ? UINT32_MAX : dice());
    expect_value("an unmapped register of the engine", device.read_engine(index), 0);
    expect_value("a register of the shell after a write to the engine's", device.read32(4 * index), shells_own);
  }
}

/// `input_for(n)` makes the engine put out at least n bytes.
void overflow_sink(Device& device, Dice& dice, const std::function<std::vector<std::byte>(std::size_t)>& input_for) {
  const std::size_t room = map::shell::kBlockBytes * dice.magnitude(40);
  const std::vector<std::byte> guard = dice.bytes(1 + dice.magnitude(500));
  const std::vector<std::byte> input = input_for(room + guard.size());
  const Buffer sink(device, room + guard.size());
  upload(device, sink, guard, room);
  try {
    device.submit({.payload = input, .route = {.sink = sink.part(0, room)}}).wait();
    throw CheckError("a sink took more than its room");
  } catch (const InputError&) {
    std::vector<std::byte> beyond(guard.size());
    download(device, sink, beyond, room);
    expect(beyond == guard, "a sink was written past its room");
  }
}

Request load_filter(std::span<const std::byte> filter) {
  Request load{.payload = filter};
  load.args[map::bloom::kArgLoad] = 1;
  return load;
}

/// Steps of a GEMM job, with random operands.
class GemmSteps {
 public:
  GemmSteps(Dice& dice, std::size_t columns) : dice_(dice), columns_(columns) {}

  /// A step's word, and as many beats as it calls for.
  GemmSteps& add(std::uint32_t rows, std::uint32_t tiles, std::uint32_t groups, std::uint32_t flags,
                 bool stocked = false) {
    namespace gemm = map::gemm;
    const std::uint32_t word =
        rows << gemm::kStepRows | tiles << gemm::kStepTiles | groups << gemm::kStepGroups | flags;
    const std::size_t bias_beats = (flags >> gemm::kStepBias & 1) * 8;
    const std::size_t panel_beats = stocked ? 0 : rows * groups;
    std::vector<std::byte> step = dice_.bytes(columns_ * (1 + panel_beats + tiles * (groups * columns_ + bias_beats)));
    std::memcpy(step.data(), &word, sizeof word);
    bytes.insert(bytes.end(), step.begin(), step.end());
    return *this;
  }

  std::vector<std::byte> bytes;

 private:
  Dice& dice_;
  std::size_t columns_;
};

}  // namespace

void provoke_murmur(Device& device, std::uint64_t seed) {
  namespace murmur = map::murmur;
  Dice dice(seed);
  const std::uint32_t slots = device.read_engine(murmur::kRegSlots);
  expect_value("the number of slots", slots, 3 * std::uint64_t{device.read_engine(murmur::kRegLanes)});
  expect_no_more_registers(device, dice, murmur::kRegSlots + 1);

  const std::size_t round = 4 * slots;
  if (has_source_and_sink(device)) {
    // Each token is an empty key.
    overflow_sink(device, dice,
                  [&](std::size_t hashes) { return std::vector<std::byte>((hashes / slots + 1) * round); });
  }
  const std::vector<std::byte> tokens = dice.bytes(4 * round);
  Request resume{.payload = std::span(tokens).first(round)};
  resume.args[murmur::kArgResume] = 1;
  if (dice.one_in(3)) {
    device.reset();
  } else {
    const std::size_t odd_bytes = dice.one_in(2) ? 1 + dice.below(round - 1) : round / 3 * (1 + dice.below(2));
    expect_refusal(device, {.payload = std::span(tokens).first(round * dice.below(3) + odd_bytes)}, "a broken round");
  }
  expect_value("the size of the reply to an empty job", device.submit({}).wait().payload.size(), 0);
  expect_refusal(device, resume, "a job that resumes from nothing");
}

void provoke_bloom(Device& device, std::uint64_t seed) {
  namespace bloom = map::bloom;
  Dice dice(seed);
  if (has_source_and_sink(device) && dice.one_in(2)) {
    // With a full filter every word is flagged.
    const std::vector<std::byte> full(kFilterBytes, std::byte{0xFF});
    device.submit(load_filter(full)).wait();
    overflow_sink(device, dice, [&](std::size_t words) { return dice.bytes(4 * words); });
  }
  const std::uint32_t lanes = device.read_engine(bloom::kRegLanes);
  expect(lanes == 4 || lanes == 8 || lanes == 16, "the number of lanes is impossible");
  expect_no_more_registers(device, dice, bloom::kRegLoaded + 1);

  // Twice the size too, where a row counter that wraps would end in the right place.
  const std::array<std::size_t, 6> sizes = {kFilterBytes,
                                            kFilterBytes,
                                            kFilterBytes - 1 - dice.magnitude(40),
                                            kFilterBytes + 1 + dice.magnitude(40),
                                            2 * kFilterBytes,
                                            16 * dice.below(kFilterBytes / 16)};
  const std::vector<std::byte> filter = dice.bytes(sizes.at(dice.below(sizes.size())));
  const std::vector<std::byte> words = dice.bytes(4 * dice.magnitude(200) + 1 + dice.below(3));
  const Request load = load_filter(filter);
  if (filter.size() == kFilterBytes) {
    device.submit(load).wait();
    expect_value("register Loaded", device.read_engine(bloom::kRegLoaded), 1);
    if (device.read_engine(bloom::kRegIdentity) == bloom::kIdentity) {
      expect_refusal(device, {.payload = words}, "a broken word");
    }
    device.reset();
  } else {
    expect_refusal(device, load, "a filter of the wrong size");
  }
  expect_value("register Loaded", device.read_engine(bloom::kRegLoaded), 0);
  expect_refusal(device, {.payload = std::span(words).first(words.size() / 4 * 4)}, "words without a filter");
}

void provoke_bfs(Device& device, std::uint64_t seed) {
  namespace bfs = map::bfs;
  Dice dice(seed);
  const std::uint32_t most = device.read_engine(bfs::kRegMaxNodes);
  expect(std::has_single_bit(most), "the size of the visited map is impossible");

  // Node 0 has one edge, which leads out of the graph. No other node is reached.
  const std::uint32_t nodes = 1 + dice.magnitude(4095);
  const std::uint32_t stray = dice.one_in(4)   ? nodes
                              : dice.one_in(2) ? most << dice.below(32 - std::countr_zero(most))
                                               : dice() | most;
  const std::array<std::uint32_t, 3> words = {2, 3, stray};
  const Buffer buffer(device, 3 * map::shell::kBlockBytes);
  upload(device, buffer, std::as_bytes(std::span(words)));
  const std::uint32_t block = buffer.address() / map::shell::kBlockBytes;
  device.write_engine(bfs::kRegRangesAt, block);
  device.write_engine(bfs::kRegEdgesAt, block);
  device.write_engine(bfs::kRegEvenQueueAt, block + 1);
  device.write_engine(bfs::kRegOddQueueAt, block + 2);
  device.write_engine(bfs::kRegNodes, nodes);
  expect_no_more_registers(device, dice, bfs::kRegTests + 1);

  const std::array<std::byte, 4> node_0{};
  const auto expect_tests = [&](std::span<const std::byte> start, std::uint32_t tests, const char* what) {
    expect_refusal(device, {.payload = start}, what);
    expect_value(fmt::format("the count of tests after {}", what), device.read_engine(bfs::kRegTests), tests);
  };
  expect_tests(node_0, 1, "an edge that leaves the graph");
  expect_tests(std::as_bytes(std::span(&stray, 1)), 0, "a start node outside the graph");
  upload(device, buffer, std::vector<std::byte>(sizeof words));
  expect_refusal(device, {.payload = std::span(node_0).first(1 + dice.below(3))}, "a broken start node");
  if (dice.one_in(2)) {
    device.reset();
  } else {
    device.write_engine(bfs::kRegNodes, most + 1 + dice.magnitude(UINT32_MAX - most - 1));
  }
  expect_tests(node_0, 0, "a search of no graph");
}

void provoke_gemm(Device& device, std::uint64_t seed) {
  namespace gemm = map::gemm;
  constexpr std::uint32_t kLast = 1U << gemm::kStepLast;
  constexpr std::uint32_t kBias = 1U << gemm::kStepBias;
  constexpr std::uint32_t kKeep = 1U << gemm::kStockKeep;
  Dice dice(seed);
  const std::uint32_t columns = device.read_engine(gemm::kRegColumns);
  const std::uint32_t most_rows = device.read_engine(gemm::kRegPanelRows);
  expect(columns >= 4 && columns <= 64 && most_rows > 0 && most_rows <= 1024, "the engine's geometry is impossible");
  const std::uint32_t most_groups = device.read_engine(gemm::kRegRows) / columns;
  const std::uint32_t most_tiles = device.read_engine(gemm::kRegBankDepth) / most_rows;
  expect_no_more_registers(device, dice, gemm::kRegResultDepth + 1);

  const std::uint32_t rows = 1 + dice.below(3);
  const auto steps = [&] { return GemmSteps(dice, columns); };
  const auto cut_short = [&] {
    GemmSteps whole = steps().add(rows, 2, 1, kLast | kBias);
    whole.bytes.resize(1 + dice.below(whole.bytes.size() - 1));
    return whole;
  };
  const auto rubbish = [&] {
    GemmSteps job = steps();
    job.bytes = dice.bytes(columns * (1 + dice.below(2)));  // too short for any step
    return job;
  };
  // Tiny blocks queue up behind a large one, so that the job may end with their list full.
  const auto backlog = [&] {
    GemmSteps job = steps().add(most_rows, std::min(most_tiles, 8U), 1, kLast);
    for (std::uint64_t blocks = 28 + dice.below(8); blocks > 0; --blocks) job.add(1, 1, 1, kLast);
    job.bytes.resize(job.bytes.size() - columns);
    return job;
  };
  // It would end with no stock, were the engine to take it.
  const auto overstocked = [&](bool by_keeping) {
    const std::uint32_t panels = device.read_engine(gemm::kRegPanelDepth) / most_rows + 1;
    GemmSteps job = steps().add(0, 0, 1, by_keeping ? kKeep : 0);
    for (std::uint32_t left = panels; left > 0; --left) {
      job.add(most_rows, by_keeping ? 1 : 0, 1, by_keeping && left == 1 ? kLast : 0);
    }
    for (std::uint32_t left = panels; left > 0; --left) job.add(most_rows, 1, 1, left == 1 ? kLast : 0, true);
    return job;
  };
  // The discarding of stock meets the freeing of the rows before it.
  const auto left_over = [&] { return steps().add(most_rows, 1, 1, kLast).add(1 + dice.below(most_rows), 0, 1, 0); };
  const std::array<std::pair<const char*, std::function<GemmSteps()>>, 19> faults = {{
      {"a step of no rows", [&] { return steps().add(0, 1, 1, kLast); }},
      {"a stock word that ends a block", [&] { return steps().add(0, 0, 1, kLast); }},
      {"a step of no depth", [&] { return steps().add(rows, 1, 0, kLast); }},
      {"a step of too many rows", [&] { return steps().add(most_rows + 1, 1, 1, kLast); }},
      {"too deep a step", [&] { return steps().add(rows, 1, most_groups + 1, kLast); }},
      {"too many biases", [&] { return steps().add(1, gemm::kMaxBiasTiles + 1, 1, kLast | kBias); }},
      {"a block larger than a bank", [&] { return steps().add(most_rows, most_tiles + 1, 1, kLast); }},
      {"scaling without scales", [&] { return steps().add(rows, 1, 1, kLast | 1U << gemm::kStepQuantise); }},
      {"a block that never ends", [&] { return steps().add(rows, 1, 1, 0); }},
      {"a block that changes its shape", [&] { return steps().add(rows, 1, 1, 0).add(rows + 1, 1, 1, kLast); }},
      {"a panel that is half in stock", [&] { return steps().add(rows, 0, 1, 0).add(rows + 1, 1, 1, kLast, true); }},
      {"panels that are kept for nothing", [&] { return steps().add(0, 0, 1, kKeep).add(rows, 1, 1, kLast); }},
      {"a keeping block that never ends", [&] { return steps().add(0, 0, 1, kKeep).add(rows, 1, 1, 0); }},
      {"stock that is left over", left_over},
      {"more stock than the ring holds", [&] { return overstocked(false); }},
      {"more kept panels than the ring holds", [&] { return overstocked(true); }},
      {"a step that is cut short", cut_short},
      {"a word of rubbish", rubbish},
      {"a backlog of blocks that is cut short", backlog},
  }};
  for (int i = 0; i < 3; ++i) {
    const auto& [what, make] = faults.at(dice.below(faults.size()));
    expect_refusal(device, {.payload = make().bytes}, what);
  }
}

}  // namespace starling::regress
