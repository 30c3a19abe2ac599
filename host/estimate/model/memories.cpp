// Memories: block RAM where every read is clocked and the size calls for it, else LUTs, else flip-flops.
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "host/estimate/model/fabric.hpp"
#include "host/estimate/netlist/tables.hpp"
#include "host/estimate/netlist/words.hpp"

namespace starling::estimate {

struct Fabric::ReadPort {
  bool clocked = false;
  Bits outputs;  ///< What a block RAM would drive.
  Bits inputs;   ///< What it would need for that.
};

/// How one memory will be built.
struct Fabric::Plan {
  const Memory* memory = nullptr;
  std::vector<const Cell*> reads;
  std::vector<ReadPort> ports;
  std::vector<std::size_t> columns;  ///< Those that are read.
  MemoryShape shape;
  bool clocked = false;
  bool wanted = false;  ///< Its size or its attribute calls for block RAM.
  bool block = false;
  bool spilled = false;  ///< The part has no block RAM left for it.
  Plan* mate = nullptr;  ///< The ROM that it shares its blocks with. Each is charged half.
  Cells in_blocks, in_fabric;
};

namespace {

constexpr std::uint64_t kBitsWorthAHint = 4096;
constexpr std::uint64_t kMostWideDepth = 8192;
/// With fewer of its words given, a ROM is "too sparse" for block RAM (Synth 8-5546).
constexpr double kLeastRomFill = 0.2;
constexpr std::uint64_t kLutsPerAddressCopy = 128;
constexpr std::size_t kLutRamAddressBits = 8;

/// The BRAM18s that hold only zeros and are never written anything else. They go once the design is mapped, if they
/// are one bit wide and in no cascade.
double blank_blocks(const Memory& memory, const std::vector<std::size_t>& columns, std::uint64_t depth) {
  const Contents& contents = *memory.contents;
  if (depth % kCascadeDepth != kBlockDepth || !contents.known || contents.columns.empty()) return 0;
  const auto is_blank = [&](std::size_t column) {
    const auto writes_ones = [&](const WritePort& port) { return port.data[column] != kZero; };
    if (std::ranges::any_of(memory.writes, writes_ones)) return false;
    if (column >= contents.columns.size()) return true;
    const std::vector<std::uint64_t>& rows = contents.columns[column];
    return std::none_of(rows.begin() + std::min(rows.size(), (depth - kBlockDepth) / 64), rows.end(), std::identity{});
  };
  return 2.0 * std::ranges::count_if(columns, is_blank);
}

Cells known_rom(const Memory& memory, const Cell& read, const std::vector<std::size_t>& columns) {
  const double most = lut_rom({1, std::uint64_t{1} << variables_of(read.a).size(), 0, 0, 1}).fixed_luts;
  Cells cells;
  std::set<std::vector<std::uint64_t>> distinct;
  for (const std::size_t column : columns) {
    const auto& known = memory.contents->columns;
    if (column >= known.size()) {
      cells.fixed_luts += 1;
    } else if (distinct.insert(known[column]).second) {
      cells.fixed_luts += std::min(table_luts(known[column]), most);
    }
  }
  return cells;
}

/// Writes of neighbouring words in one clock are one wide port.
bool are_one_wide_port(const std::vector<WritePort>& writes) {
  return std::ranges::all_of(writes, [&](const WritePort& port) {
    return port.clock == writes[0].clock && variables_of(port.address) == variables_of(writes[0].address);
  });
}

}  // namespace

Fabric::ReadPort Fabric::examine_read(const Memory& memory, const Cell& read) const {
  ReadPort port{.clocked = true, .inputs = read.a};
  for (std::size_t column = 0; column < read.width && port.clocked; ++column) {
    Bit bit = bit_of(read.first + column);
    if (!is_used(bit)) continue;
    // On the way to its register, the word may be replaced by a constant or by what is being written.
    for (auto user = sole_user(bit); user && net_.node(*user).op == Op::branch; user = sole_user(bit)) {
      const auto [condition, then, otherwise] = net_.arms(*user);
      const Bit other = then == bit ? otherwise : then;
      const auto writes_it = [&](const WritePort& write) { return write.data[column] == other; };
      if (condition == bit || !(is_constant(other) || std::ranges::any_of(memory.writes, writes_it))) break;
      port.inputs.push_back(condition);
      bit = *user;
    }
    const Flop* flop = net_.flop_at(sole_user(bit).value_or(kZero));
    port.clocked = flop != nullptr && is_movable(*flop);
    if (port.clocked) port.outputs.push_back(flop->q);
  }
  if (port.clocked) {
    std::ranges::copy(controls_of(port.outputs), std::back_inserter(port.inputs));
    if (const auto second = register_after(port.outputs)) {
      port.outputs = *second;
      std::ranges::copy(controls_of(*second), std::back_inserter(port.inputs));
    }
    return port;
  }
  // A register on the address does as well as one on the data.
  port = {read.holds_address, read.results(), register_before(read.a).value_or(read.a)};
  std::ranges::copy(controls_of(read.a), std::back_inserter(port.inputs));
  return port;
}

void Fabric::claim_memories(MemoryRoom room) {
  std::vector<std::vector<const Cell*>> reads(net_.memories.size());
  for (const Cell& cell : net_.cells) {
    if (cell.kind != Cell::Kind::read) continue;
    if (std::ranges::any_of(cell.results(), [&](Bit bit) { return is_used(bit); })) reads[cell.memory].push_back(&cell);
  }
  std::vector<Plan> plans;
  for (std::size_t i = 0; i < reads.size(); ++i) {
    if (!reads[i].empty()) plans.push_back(plan_memory(net_.memories[i], reads[i]));
  }
  pair_roms(plans);
  spill(plans, room);
  for (const Plan& plan : plans) claim_memory(plan);
}

Fabric::Plan Fabric::plan_memory(const Memory& memory, const std::vector<const Cell*>& reads) const {
  Plan plan{&memory, reads};
  for (std::size_t column = 0; column < reads[0]->width; ++column) {
    const auto uses_it = [&](const Cell* read) { return is_used(bit_of(read->first + column)); };
    if (std::ranges::any_of(reads, uses_it)) plan.columns.push_back(column);
  }
  MemoryShape& shape =
      plan.shape = {plan.columns.size(), memory.depth, static_cast<std::uint32_t>(memory.writes.size())};
  std::size_t address_bits = 0;
  for (const WritePort& port : memory.writes) {
    shape.lanes = std::max(shape.lanes, variables_of(port.enables).size());
    address_bits = std::max(address_bits, unsigned_width(port.address));
  }
  for (const Cell* read : reads) {
    plan.ports.push_back(examine_read(memory, *read));
    const bool shares =
        std::ranges::any_of(memory.writes, [&](const WritePort& port) { return port.address == read->a; });
    ++(shares ? shape.shared_reads : shape.readers);
    address_bits = std::max(address_bits, unsigned_width(read->a));
  }
  shape.depth = std::min(shape.depth, std::uint64_t{1} << address_bits);
  if (shape.writers > 1 && are_one_wide_port(memory.writes)) shape.writers = 1;

  // Vivado chooses the kind of a RAM before it trims the columns that nothing reads.
  MemoryShape written = shape;
  written.writers += memory.tied_off && shape.writers == 0 ? 1 : 0;
  if (written.writers > 0) written.width = reads[0]->width;
  plan.clocked = std::ranges::all_of(plan.ports, &ReadPort::clocked);
  const Contents& contents = *memory.contents;
  const bool sparse = written.writers == 0 && contents.known && !reads[0]->holds_address &&
                      contents.words_given < kLeastRomFill * memory.depth;
  plan.wanted =
      memory.style == Style::block || (memory.style == Style::automatic && prefers_block_ram(written) && !sparse);
  plan.block = plan.clocked && plan.wanted && (shape.writers <= 1 || shape.writers + shape.readers <= 2);

  MemoryShape in_blocks = shape;
  in_blocks.shallow = memory.saves_power;
  // A block keeps its columns of zeros, unless it has no others.
  if (shape.depth <= kMostWideDepth) in_blocks.width += std::ranges::count(memory.blank_columns, true);
  plan.in_blocks = block_ram(in_blocks);

  if (plan.block && memory.tied_off && shape.writers == 0) {
    plan.in_fabric = distributed_ram({shape.width, shape.depth, 1, 1, shape.readers - 1});
  } else if (shape.writers == 0) {
    plan.in_fabric = lut_rom(shape);
    if (memory.contents->known) {
      plan.in_fabric.fixed_luts = 0;
      for (const Cell* read : reads) plan.in_fabric += known_rom(memory, *read, plan.columns);
    }
  } else {
    const bool in_luts = shape.writers == 1 && memory.style != Style::registers;
    plan.in_fabric = in_luts ? distributed_ram(shape) : register_ram(shape);
  }
  return plan;
}

// Two instances of one ROM take a port each of the same blocks.
void Fabric::pair_roms(std::vector<Plan>& plans) {
  std::map<const Contents*, Plan*> waiting;
  for (Plan& plan : plans) {
    if (!plan.block || plan.shape.writers > 0 || plan.memory->tied_off || plan.reads.size() > 1) continue;
    Plan* first = std::exchange(waiting[plan.memory->contents.get()], &plan);
    if (first == nullptr || first->columns != plan.columns) continue;
    MemoryShape both = plan.shape;
    both.readers = 2;
    plan.in_blocks.bram18 = first->in_blocks.bram18 = block_ram(both).bram18 / 2;
    plan.mate = first;
    first->mate = &plan;
    waiting.erase(plan.memory->contents.get());
  }
}

// As after Vivado's warning Synth 8-5835: the largest keep their blocks, up to the first that does not fit. If the LUTs
// could not hold the rest either, nothing moves, so that the report names the block RAM as short.
void Fabric::spill(std::vector<Plan>& plans, MemoryRoom room) {
  std::vector<Plan*> queue;
  for (Plan& plan : plans) {
    if (plan.block) queue.push_back(&plan);
  }
  std::ranges::stable_sort(queue, std::greater{},
                           [](const Plan* plan) { return std::pair(plan->shape.writers > 1, plan->in_blocks.bram18); });
  double blocks = 0, luts = 0;
  std::erase_if(queue, [&](const Plan* plan) {
    blocks += plan->in_blocks.bram18;
    return blocks <= room.bram18 || plan->shape.writers > 1;
  });
  for (const Plan* plan : queue) luts += plan->in_fabric.ram_luts + plan->in_fabric.fixed_luts;
  if (luts > room.luts) return;
  for (Plan* plan : queue) {
    for (Plan* each : {plan, plan->mate != nullptr ? plan->mate : plan}) {
      each->block = false;
      each->spilled = true;
    }
  }
}

// Vivado copies the registers that address a large RAM in LUTs.
double Fabric::address_copies(const std::vector<const Cell*>& reads, double luts) const {
  const double copies = std::floor(luts / kLutsPerAddressCopy / reads.size());
  double registers = 0;
  for (const Cell* read : reads) {
    registers += std::ranges::count_if(resized(read->a, kLutRamAddressBits),
                                       [&](Bit bit) { return net_.flop_at(bit) != nullptr; });
  }
  return copies < 2 ? 0 : copies * registers;
}

void Fabric::claim_memory(const Plan& plan) {
  const Memory& memory = *plan.memory;
  const MemoryShape& shape = plan.shape;
  const std::string name =
      "'" + memory.name + "' (" + std::to_string(shape.depth) + " x " + std::to_string(shape.width) + ")";
  Cells cells = plan.block ? plan.in_blocks : plan.in_fabric;
  if (plan.block && !memory.saves_power)
    cells.bram18 -= blank_blocks(memory, plan.columns, built_depth(shape.depth)) / (plan.mate != nullptr ? 2 : 1);
  const std::string luts = std::to_string(static_cast<std::uint64_t>(cells.ram_luts + cells.fixed_luts)) + " LUTs";
  std::string advice;
  if (plan.block) {
    MemoryShape plain = shape;
    plain.lanes = 1;
    if (block_ram(plain).bram18 * 2 <= cells.bram18) {
      advice = " has write enables that are not whole bytes, so each lane takes block RAM of its own";
    } else if (shape.depth * 8 <= built_depth(shape.depth) * 5 && cells.bram18 >= 4) {
      advice = " is built " + std::to_string(built_depth(shape.depth)) + " deep; a depth of " +
               std::to_string(std::bit_floor(shape.depth)) + ", or two memories, would take less block RAM";
    }
  } else if (plan.spilled) {
    advice = " takes about " + luts + ", because the part's block RAM has run out";
  } else if (shape.writers > 1) {
    advice = " has more ports than a RAM offers, so it is built from flip-flops";
  } else if (!plan.clocked && plan.wanted && (shape.bits() >= kBitsWorthAHint || memory.style == Style::block)) {
    advice = " has an unclocked read, so it takes about " + luts +
             "; a register on the read data, with no asynchronous reset, would allow block RAM";
  }

  if (!plan.block) cells.ffs += address_copies(plan.reads, cells.ram_luts);

  Bits inputs, outputs;
  for (const WritePort& port : memory.writes) {
    for (const Bits* pins : {&port.address, &port.data, &port.enables})
      std::ranges::copy(*pins, std::back_inserter(inputs));
  }
  for (std::size_t i = 0; i < plan.reads.size(); ++i) {
    std::ranges::copy(plan.block ? plan.ports[i].outputs : plan.reads[i]->results(), std::back_inserter(outputs));
    std::ranges::copy(plan.block ? plan.ports[i].inputs : plan.reads[i]->a, std::back_inserter(inputs));
  }
  claim(outputs, [this, origin = memory.origin, cells, inputs, name, advice] {
    by_origin_[origin] += cells;
    need(inputs);
    if (!advice.empty()) hint(origin, name + advice);
  });
}

}  // namespace starling::estimate
