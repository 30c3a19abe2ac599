// Names and defaults are those of AMD's UG953.
#include "host/estimate/model/primitives.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "host/estimate/letter_case.hpp"
#include "host/estimate/shapes.hpp"

namespace starling::estimate {
namespace {

struct Family {
  std::string_view names;  ///< Each between spaces. A final '*' stands for any ending.
  Cells cells;
};

constexpr Family kFamilies[] = {
    {" FD FDC FDCE FDCE_1 FDE FDP FDPE FDPE_1 FDR FDRE FDRE_1 FDS FDSE FDSE_1 LD LDC LDCE LDPE ", {.ffs = 1}},
    {" LUT1 LUT2 LUT3 LUT4 LUT5 LUT6 LUT6_2 INV ROM32X1 ROM64X1 ", {.fixed_luts = 1}},
    {" ROM128X1 ", {.fixed_luts = 2}},
    {" ROM256X1 ", {.fixed_luts = 4}},
    {" SRL16 SRL16E SRLC16E SRLC32E CFGLUT5 ", {.srl_luts = 1}},
    {" RAM16X1S RAM32X1S RAM32X1S_1 RAM32X2S RAM64X1S RAM64X1S_1 ", {.ram_luts = 1}},
    {" RAM16X1D RAM32X1D RAM64X1D RAM128X1S ", {.ram_luts = 2}},
    {" RAM32M RAM64M RAM128X1D RAM256X1S ", {.ram_luts = 4}},
    {" CARRY4 ", {.carry4 = 1}},
    {" MUXCY ", {.carry4 = 0.25}},
    {" RAMB18E1 FIFO18E1 RAMB16_* ", {.bram18 = 1}},
    {" RAMB36E1 FIFO36E1 ", {.bram18 = 2}},
    {" DSP48E1 DSP48E ", {.dsps = 1}},
    // These have sites of their own, outside the slices.
    {" BUF MUXF7 MUXF8 XORCY GND VCC PULLUP PULLDOWN KEEPER BUFG* BUFH BUFHCE BUFIO BUFMR BUFMRCE BUFR IBUF* OBUF* "
     "IOBUF* "
     "MMCME2_* PLLE2_* IDDR IDDR_2CLK ODDR ISERDESE2 OSERDESE2 IDELAYE2* ODELAYE2* IDELAYCTRL IN_FIFO OUT_FIFO "
     "PHASER_* PHY_CONTROL XADC STARTUPE2 BSCANE2 ICAPE2 DNA_PORT EFUSE_USR USR_ACCESSE2 CAPTUREE2 FRAME_ECCE2 "
     "DCIRESET GTPE2_* GTXE2_* GTHE2_* PCIE_2_1 PCIE_3_0 PS7 ",
     {}},
};

bool lists(std::string_view names, std::string_view name) {
  if (names.find(" " + std::string(name) + " ") != std::string_view::npos) return true;
  for (std::size_t length = 4; length <= name.size(); ++length) {
    if (names.find(" " + std::string(name.substr(0, length)) + "* ") != std::string_view::npos) return true;
  }
  return false;
}

std::uint64_t number(const Parameters& parameters, const std::string& name, std::uint64_t otherwise) {
  const auto found = parameters.numbers.find(name);
  return found == parameters.numbers.end() ? otherwise : found->second;
}

std::string text(const Parameters& parameters, const std::string& name) {
  const auto found = parameters.texts.find(name);
  return found == parameters.texts.end() ? "" : lowered_case(found->second);
}

Cells storage(const MemoryShape& shape, const std::string& primitive, std::uint64_t latency) {
  const bool block = primitive == "block" || (primitive != "distributed" && latency > 0 && prefers_block_ram(shape));
  Cells cells = block || shape.writers == 2 ? block_ram(shape)
                : shape.writers == 0        ? lut_rom(shape)
                                            : distributed_ram(shape);
  const std::uint64_t stages_inside = cells.bram18 > 0 ? std::min<std::uint64_t>(latency, 2) : 0;
  cells.ffs += (latency - stages_inside) * shape.width * (shape.readers + shape.shared_reads);
  return cells;
}

std::optional<Cells> xpm_memory(std::string_view kind, const Parameters& parameters) {
  static const std::map<std::string_view, std::array<std::uint32_t, 3>> ports = {
      {"spram", {1, 1, 0}}, {"sdpram", {1, 0, 1}}, {"tdpram", {2, 2, 0}},
      {"sprom", {0, 0, 1}}, {"dprom", {0, 0, 2}},  {"dpdistram", {1, 1, 1}}};
  if (!ports.contains(kind)) return std::nullopt;
  const auto [writers, shared_reads, readers] = ports.at(kind);
  const std::uint64_t width =
      std::max<std::uint64_t>(1, number(parameters, writers > 0 ? "WRITE_DATA_WIDTH_A" : "READ_DATA_WIDTH_A", 32));
  const std::uint64_t lane = std::clamp<std::uint64_t>(number(parameters, "BYTE_WRITE_WIDTH_A", width), 1, width);
  const MemoryShape shape{
      width, divide_up(number(parameters, "MEMORY_SIZE", 2048), width), writers, shared_reads, readers, width / lane};
  return storage(shape, kind == "dpdistram" ? "distributed" : text(parameters, "MEMORY_PRIMITIVE"),
                 number(parameters, kind == "sdpram" ? "READ_LATENCY_B" : "READ_LATENCY_A", 2));
}

Cells xpm_fifo(std::string_view kind, const Parameters& parameters) {
  const bool stream = kind == "axis";
  const std::uint64_t depth = number(parameters, stream ? "FIFO_DEPTH" : "FIFO_WRITE_DEPTH", 2048);
  const std::uint64_t data = number(parameters, stream ? "TDATA_WIDTH" : "WRITE_DATA_WIDTH", 32);
  const MemoryShape shape{.width = stream ? data + data / 8 + 1 : data, .depth = depth, .readers = 1};
  Cells cells = storage(shape, text(parameters, "FIFO_MEMORY_TYPE"), 1);
  // Two pointers and their successors; across clocks, also two Gray-coded copies with their synchronisers.
  const bool crossing = kind == "async" || text(parameters, "CLOCKING_MODE") == "independent_clock";
  const double pointers = std::bit_width(depth) * (crossing ? 12 : 4);
  return cells += {.fixed_luts = pointers * (crossing ? 0.6 : 1), .ffs = pointers, .control_sets = 4};
}

Cells xpm_crossing(std::string_view kind, const Parameters& parameters) {
  const double stages = number(parameters, "DEST_SYNC_FF", 4);
  const double width = number(parameters, "WIDTH", kind == "array_single" || kind == "gray" ? 2 : 1);
  if (kind == "handshake") return {.fixed_luts = 3, .ffs = 2 * width + 2 * stages + 2};
  if (kind == "gray") return {.fixed_luts = width, .ffs = width * (stages + 1)};
  if (kind == "pulse") return {.fixed_luts = 2, .ffs = stages + 3};
  return {.ffs = width * (stages + (kind.ends_with("rst") ? 0 : number(parameters, "SRC_INPUT_REG", 1)))};
}

}  // namespace

std::optional<LibraryGate> library_gate(std::string_view name) {
  using enum LibraryGate::Kind;
  static constexpr std::pair<std::string_view, LibraryGate> kGates[] = {
      {"AND", {all, false}}, {"NAND", {all, true}},    {"OR", {any, false}},
      {"NOR", {any, true}},  {"XOR", {parity, false}}, {"XNOR", {parity, true}}};
  for (auto [prefix, gate] : kGates) {
    for (gate.inputs = 2; gate.inputs <= 5 && name.starts_with(prefix); ++gate.inputs) {
      for (gate.inverted_inputs = 0; gate.inverted_inputs <= gate.inputs; ++gate.inverted_inputs) {
        const std::string bubbles = gate.inverted_inputs == 0 ? "" : "B" + std::to_string(gate.inverted_inputs);
        if (name.substr(prefix.size()) == std::to_string(gate.inputs) + bubbles) return gate;
      }
    }
  }
  return std::nullopt;
}

std::optional<Cells> primitive_cells(std::string_view name, const Parameters& parameters) {
  for (const Family& family : kFamilies) {
    if (lists(family.names, name)) return family.cells;
  }
  const auto after = [&](std::string_view prefix) {
    return name.starts_with(prefix) ? name.substr(prefix.size()) : "";
  };
  if (const auto kind = after("xpm_memory_"); !kind.empty()) return xpm_memory(kind, parameters);
  if (const auto kind = after("xpm_cdc_"); !kind.empty()) return xpm_crossing(kind, parameters);
  if (const auto kind = after("xpm_fifo_"); kind == "sync" || kind == "async" || kind == "axis")
    return xpm_fifo(kind, parameters);
  return std::nullopt;
}

}  // namespace starling::estimate
