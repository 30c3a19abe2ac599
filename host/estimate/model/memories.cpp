// Memories: block RAM where every read is clocked and the size calls for it, else LUTs, else flip-flops.
#include <algorithm>
#include <bit>

#include "host/estimate/model/fabric.hpp"
#include "host/estimate/netlist/words.hpp"
#include "host/estimate/shapes.hpp"

namespace starling::estimate {

struct Fabric::ReadPort {
  bool clocked = false;
  Bits outputs;  ///< What a block RAM would drive.
  Bits inputs;   ///< What it would need for that.
};

namespace {

constexpr std::uint64_t kBitsWorthAHint = 4096;

Cells known_rom(const Memory& memory, const Cell& read, const std::vector<std::size_t>& columns) {
  Cells cells;
  const std::size_t tables = divide_up(std::min(memory.depth, std::uint64_t{1} << variables_of(read.a).size()), 64);
  for (const std::size_t column : columns) {
    std::set<std::uint64_t> distinct;
    if (column < memory.contents->columns.size()) {
      for (const std::uint64_t table : memory.contents->columns[column]) distinct.insert(table);
    }
    std::erase_if(distinct, [](std::uint64_t table) { return table == 0 || table == ~0ULL; });
    const std::size_t luts = std::clamp<std::size_t>(distinct.size(), 1, tables);
    cells.fixed_luts += luts + multiplexer_luts(divide_up(luts, 4));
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
  // A register on the address does as well as one on the data, unless it has a reset.
  port = {.outputs = read.results(), .inputs = read.a};
  if (const auto address = register_before(read.a); address && !memory.writes.empty()) {
    const Bits pins = controls_of(read.a);
    port.clocked = pins.back() == kZero;
    port.inputs = *address;
    port.inputs.insert(port.inputs.end(), pins.begin(), pins.end());
  }
  return port;
}

void Fabric::claim_memories() {
  std::vector<std::vector<const Cell*>> reads(net_.memories.size());
  for (const Cell& cell : net_.cells) {
    if (cell.kind != Cell::Kind::read) continue;
    if (std::ranges::any_of(cell.results(), [&](Bit bit) { return is_used(bit); })) reads[cell.memory].push_back(&cell);
  }
  for (std::size_t i = 0; i < reads.size(); ++i) {
    if (!reads[i].empty()) claim_memory(net_.memories[i], reads[i]);
  }
}

void Fabric::claim_memory(const Memory& memory, const std::vector<const Cell*>& reads) {
  MemoryShape shape{.depth = memory.depth, .writers = static_cast<std::uint32_t>(memory.writes.size())};
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < reads[0]->width; ++column) {
    const auto uses_it = [&](const Cell* read) { return is_used(bit_of(read->first + column)); };
    if (std::ranges::any_of(reads, uses_it)) columns.push_back(column);
  }
  shape.width = columns.size();

  Bits inputs;
  std::size_t address_bits = 0;
  for (const WritePort& port : memory.writes) {
    for (const Bits& pins : {port.address, port.data, port.enables})
      inputs.insert(inputs.end(), pins.begin(), pins.end());
    shape.lanes = std::max(shape.lanes, variables_of(port.enables).size());
    address_bits = std::max(address_bits, unsigned_width(port.address));
  }
  std::vector<ReadPort> ports;
  for (const Cell* read : reads) {
    ports.push_back(examine_read(memory, *read));
    const bool shares =
        std::ranges::any_of(memory.writes, [&](const WritePort& port) { return port.address == read->a; });
    ++(shares ? shape.shared_reads : shape.readers);
    address_bits = std::max(address_bits, unsigned_width(read->a));
  }
  shape.depth = std::min(shape.depth, std::uint64_t{1} << address_bits);
  if (shape.writers > 1 && are_one_wide_port(memory.writes)) shape.writers = 1;

  const bool clocked = std::ranges::all_of(ports, &ReadPort::clocked);
  const bool fits_ports = shape.writers <= 1 || shape.writers + shape.readers <= 2;
  MemoryShape written = shape;
  // Vivado chooses the kind of a RAM before it trims the columns that nothing reads.
  if (shape.writers > 0) written.width = reads[0]->width;
  written.writers += memory.tied_off && shape.writers == 0 ? 1 : 0;
  const bool wanted = memory.style == Style::block || (memory.style == Style::automatic && prefers_block_ram(written));
  const bool block = clocked && fits_ports && wanted;
  const std::string name =
      "'" + memory.name + "' (" + std::to_string(shape.depth) + " x " + std::to_string(shape.width) + ")";
  Cells cells;
  std::string advice;
  if (block) {
    cells = block_ram(shape);
    MemoryShape plain = shape;
    plain.lanes = 1;
    if (block_ram(plain).bram18 * 2 <= cells.bram18) {
      advice = name + " has write enables that are not whole bytes, so each lane takes block RAM of its own";
    } else if (shape.depth * 8 <= built_depth(shape.depth) * 5 && cells.bram18 >= 4) {
      advice = name + " is built " + std::to_string(built_depth(shape.depth)) + " deep; a depth of " +
               std::to_string(std::bit_floor(shape.depth)) + ", or two memories, would take less block RAM";
    }
  } else if (shape.writers == 0) {
    cells = lut_rom(shape);
    if (memory.contents->known) {
      cells.fixed_luts = 0;
      for (const Cell* read : reads) cells += known_rom(memory, *read, columns);
    }
  } else if (shape.writers == 1 && memory.style != Style::registers) {
    cells = distributed_ram(shape);
  } else {
    cells = register_ram(shape);
    if (shape.writers > 1) advice = name + " has more ports than a RAM offers, so it is built from flip-flops";
  }
  if (!clocked && wanted && advice.empty() && (shape.bits() >= kBitsWorthAHint || memory.style == Style::block)) {
    advice = name + " has an unclocked read, so it takes about " +
             std::to_string(static_cast<std::uint64_t>(cells.ram_luts + cells.fixed_luts)) +
             " LUTs; a register on the read data, with no asynchronous reset, would allow block RAM";
  }

  Bits outputs;
  for (std::size_t i = 0; i < reads.size(); ++i) {
    std::ranges::copy(block ? ports[i].outputs : reads[i]->results(), std::back_inserter(outputs));
    std::ranges::copy(block ? ports[i].inputs : reads[i]->a, std::back_inserter(inputs));
  }
  claim(outputs, [this, origin = memory.origin, cells, inputs, advice] {
    by_origin_[origin] += cells;
    need(inputs);
    if (!advice.empty()) hint(origin, advice);
  });
}

}  // namespace starling::estimate
