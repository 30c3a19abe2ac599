// A design as single-bit gates and flip-flops around word-wide arithmetic and memories.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "starling/estimate.hpp"

namespace starling::estimate {

/// Twice a node's index, plus one if it is inverted.
using Bit = std::uint32_t;
/// Least significant first.
using Bits = std::vector<Bit>;
/// An index into Origins.
using Origin = std::uint32_t;

inline constexpr Bit kZero = 0;
inline constexpr Bit kOne = 1;
inline constexpr Bit kUnknown = 2;   ///< x: any value will do.
inline constexpr Bit kFloating = 4;  ///< z
inline constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
inline constexpr std::size_t kMaxNodes = 40'000'000;

constexpr std::uint32_t node_of(Bit bit) { return bit >> 1; }
constexpr Bit bit_of(std::uint32_t node) { return node << 1; }
constexpr Bit invert(Bit bit) { return bit ^ 1; }
constexpr bool is_inverted(Bit bit) { return (bit & 1) != 0; }
constexpr bool is_binary(Bit bit) { return bit <= kOne; }
constexpr bool is_constant(Bit bit) { return node_of(bit) <= node_of(kFloating); }
constexpr bool is_unknown(Bit bit) { return node_of(bit) == node_of(kUnknown); }
constexpr bool is_floating(Bit bit) { return node_of(bit) == node_of(kFloating); }

enum class Op : std::uint8_t {
  constant,
  input,
  wire,    ///< in[0] is its driver. A sweep removes every wire.
  flop,    ///< in[0] is its index.
  result,  ///< in[0] is the index of its cell.
  both,
  differ,
  branch,  ///< in[0] ? in[1] : in[2], from an if, a case or ?:. Enables and resets are looked for in these.
  select,  ///< The same, from an index or a shift.
};

struct Node {
  [[nodiscard]] bool is_gate() const { return op >= Op::both; }
  [[nodiscard]] bool is_mux() const { return op >= Op::branch; }

  Op op = Op::constant;
  Origin origin = 0;
  std::array<Bit, 3> in{};
};

/// The truth tables of the six inputs of a LUT.
inline constexpr std::array<std::uint64_t, 6> kInputTables = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                                              0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                                              0xffff0000ffff0000, 0xffffffff00000000};

/// A gate's truth table, from those of its inputs.
constexpr std::uint64_t gate_table(Op op, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return op == Op::both ? a & b : op == Op::differ ? a ^ b : (a & b) | (~a & c);
}

/// What an attribute asks for: ram_style, rom_style or use_dsp. Vivado picks multipliers for DSP slices by their widths
/// in their own module, before constants from outside narrow them; those are `inferred`.
enum class Style : std::uint8_t { automatic, block, distributed, registers, inferred };

enum class Removal : std::uint8_t { unused, constant, duplicate };

/// A variable that is kept in flip-flops.
struct Register {
  std::string name;
  Origin origin = 0;
  std::uint32_t width = 0;                 ///< As declared, of one element if it is an array.
  bool temporary = false;                  ///< Assigned with "=", so nobody misses it if it goes.
  bool keep = false;                       ///< Never removed, merged or absorbed.
  bool may_shift = true;                   ///< shreg_extract
  std::uint32_t states = 0;                ///< If it is a state machine's.
  std::array<std::uint32_t, 3> removed{};  ///< Bits, by Removal.
};

struct Flop {
  [[nodiscard]] std::array<Bit, 4> controls() const { return {clock, enable, reset, clear}; }
  [[nodiscard]] bool resets() const { return reset != kZero || clear != kZero; }

  Bit q = kZero;
  Bit d = kZero;
  Bit enable = kOne;
  Bit clock = kZero;    ///< Unused by a latch, which is open while it is enabled.
  Bit clear = kZero;    ///< Asynchronous.
  Bit reset = kZero;    ///< Synchronous, and stronger than `enable`. Only the model separates it from `d`.
  Bit cleared = kZero;  ///< The value after either.
  Bit initial = kUnknown;
  bool latch = false;
  bool loads = false;       ///< It is loaded asynchronously with a signal, which `d` and `enable` only approximate.
  std::uint32_t owner = 0;  ///< Its Register.
};

/// What a memory holds at first. Words that were never set are zero.
struct Contents {
  [[nodiscard]] bool at(std::uint64_t address, std::size_t column) const;
  void set(std::uint64_t address, std::size_t column, bool value);

  bool known = true;
  std::uint64_t words_given = 0;                    ///< By the source or its file.
  std::vector<std::vector<std::uint64_t>> columns;  ///< 64 addresses to an element.
};

struct WritePort {
  Bit clock = kZero;
  Bits address, data, enables;  ///< An enable for each data bit.
};

struct Memory {
  std::string name;
  Origin origin = 0;
  std::uint64_t depth = 0;
  Style style = Style::automatic;
  std::shared_ptr<Contents> contents = std::make_shared<Contents>();
  std::vector<WritePort> writes;
  bool saves_power = false;         ///< ram_decomp
  std::vector<bool> blank_columns;  ///< Those of a ROM that are read but hold only zeros.
  bool tied_off = false;            ///< It had a write port that never writes. Vivado still builds it as a RAM.
};

/// A product or a division as it is in the source, before anything narrows it.
struct AsWritten {
  /// The operands' widths. A product's are in two's complement, and a constant divisor has none.
  std::uint32_t a = 0, b = 0;
  std::uint32_t zeros = 0;  ///< The factors of two that have since been taken out.
};

struct Cell {
  /// `multiply` takes signed operands of any width. `less`, `divide` and `remainder` are unsigned. `read` is unclocked.
  enum class Kind : std::uint8_t { add, less, multiply, divide, remainder, read };

  [[nodiscard]] auto key() const { return std::tie(kind, width, memory, instance, carry, a, b); }
  [[nodiscard]] bool divides() const { return kind == Kind::divide || kind == Kind::remainder; }
  [[nodiscard]] bool takes_dsps() const;
  [[nodiscard]] Bits results() const;

  Kind kind = Kind::add;
  Bits a, b;
  std::uint32_t width = 0;
  Bit carry = kZero;
  std::uint32_t memory = 0;
  Style style = Style::automatic;
  bool was_signed = true;  ///< Vivado sees no sign extension in the operands of an unsigned product.
  AsWritten written;
  bool holds_address = false;  ///< A read's address is a plain register of the memory's own module.
  std::uint32_t instance = 0;  ///< Vivado shares no comparator or divider between the instances that it keeps.
  std::uint32_t first = 0;     ///< The node of result 0; the others follow.
};

/// An instance whose inside is not seen: a primitive of known cost, or something that cannot be costed.
struct Box {
  Origin origin = 0;
  Cells cells;
  Bits inputs;
};

class Netlist {
 public:
  Netlist();

  /// Makes room for a rebuilt `other`.
  void reserve_like(const Netlist& other);

  Bit add_node(Op op, Bit first = kZero);
  Bit add_flop(Flop flop);
  /// The results of `cell`, or of an equal one that is already there.
  Bits add_cell(Cell cell);
  /// The same, but shared with no other.
  Bits add_own_cell(Cell cell);

  // These fold constants and share equal gates.
  Bit both(Bit a, Bit b);
  Bit either(Bit a, Bit b) { return invert(both(invert(a), invert(b))); }
  Bit differ(Bit a, Bit b);
  Bit mux(Bit condition, Bit then, Bit otherwise, Op op = Op::branch);

  /// Copies `child` in, with `child_inputs` for its inputs, and returns its outputs.
  Bits instantiate(const Netlist& child, const Bits& child_inputs);

  [[nodiscard]] const Node& node(Bit bit) const { return nodes[node_of(bit)]; }
  /// The inputs of a multiplexer, with the inversion of `bit` passed on to its data.
  [[nodiscard]] std::array<Bit, 3> arms(Bit bit) const;
  /// Null unless `bit` is a flip-flop's own, uninverted output.
  [[nodiscard]] const Flop* flop_at(Bit bit) const;
  /// Calls `each` with every bit that something other than a gate reads, and with the node of that reader: a
  /// flip-flop for its data input, the first result for a cell, else kNone.
  void for_each_pin(const std::function<void(Bit, std::uint32_t)>& each) const;

  std::vector<Node> nodes;
  std::vector<Flop> flops;
  std::vector<Register> registers;
  std::vector<Cell> cells;
  std::vector<Memory> memories;
  std::vector<Box> boxes;
  Bits inputs, outputs;
  Bits kept;                   ///< Nets with a keep attribute.
  Origin origin = 0;           ///< Given to each new node.
  std::uint32_t instance = 0;  ///< Given to each new cell.
  bool trims_adders = false;   ///< Whether the low bits that need no carry pass an adder by.

 private:
  Bit gate(Op op, const std::array<Bit, 3>& in);
  std::uint32_t& slot_for(Op op, const std::array<Bit, 3>& in);

  std::vector<std::uint32_t> gate_table_;
  std::size_t gates_ = 0;
  std::uint32_t last_instance_ = 0;
  std::size_t gates_copied_ = 0;  ///< From instances; they are not in the table.
  std::multimap<std::uint64_t, std::uint32_t> cells_by_hash_;
};

/// The source lines that nodes come from, and what there is to say about them. All netlists of a run share one.
class Origins {
 public:
  Origin intern(const std::string& module, const std::string& file, std::uint32_t line);
  [[nodiscard]] const std::vector<Share>& places() const { return places_; }
  [[nodiscard]] Remark remark(Origin origin, std::string text) const;
  void note_case(Origin origin) { cases_.insert(origin); }
  /// Whether a case statement starts on that line.
  [[nodiscard]] bool is_case(Origin origin) const { return cases_.contains(origin); }

 private:
  std::vector<Share> places_{1};
  std::set<Origin> cases_;
  std::map<std::tuple<std::uint32_t, std::string, std::string>, Origin> index_;
};

}  // namespace starling::estimate
