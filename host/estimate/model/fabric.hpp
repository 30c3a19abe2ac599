// Decides what each part of a swept netlist becomes, and counts it.
//
// Block RAMs, DSP slices and shift registers first claim the nets that they would drive. Counting then starts at the
// outputs and follows what is needed, so a register that a DSP slice absorbs is counted only if something else reads
// it.
#pragma once

#include <functional>
#include <optional>
#include <set>

#include "host/estimate/netlist/netlist.hpp"
#include "host/estimate/netlist/users.hpp"
#include "host/estimate/shapes.hpp"

namespace starling::estimate {

class Fabric {
 public:
  /// Adds what it has to say to `estimate`.
  Fabric(Netlist& net, const Origins& origins, Estimate& estimate);

  /// The cells of each origin.
  [[nodiscard]] std::vector<Cells> count(MemoryRoom room);

 private:
  // fabric.cpp
  [[nodiscard]] std::optional<Bit> sole_user(Bit bit) const { return users_.sole(bit); }
  [[nodiscard]] bool is_used(Bit bit) const { return users_.any(bit); }
  [[nodiscard]] bool is_claimed(Bit bit) const { return claims_[node_of(bit)] != kNone; }
  /// `builder` runs once, when any of `bits` is first needed.
  void claim(const Bits& bits, std::function<void()> builder);
  void need(Bit bit);
  void need(const Bits& bits);
  void visit(Bit bit);
  void build(std::uint32_t index);
  void hint(Origin origin, std::string text);
  Cells& cells_of(Bit bit) { return by_origin_[net_.node(bit).origin]; }

  // registers.cpp
  [[nodiscard]] bool finds_reset(const Flop& before, const Flop& after) const;
  void separate_resets();
  void factor_enables();
  void build_flop(Flop flop);
  void need_controls(const Flop& flop);
  void count_state_machines();
  /// Whether the flip-flop may move into a block RAM or a DSP slice.
  [[nodiscard]] bool is_movable(const Flop& flop) const;
  /// The flip-flops that alone read `word`, if they are one movable register.
  [[nodiscard]] std::optional<Bits> register_after(const Bits& word) const;
  /// The inputs of the flip-flops that `word` consists of, if they are one movable register.
  [[nodiscard]] std::optional<Bits> register_before(const Bits& word) const;
  /// The clock, enable and reset of a word of flip-flops.
  [[nodiscard]] Bits controls_of(const Bits& word) const;

  // shift_registers.cpp
  [[nodiscard]] bool may_shift(const Flop& flop) const;
  /// The flip-flop that `flop` follows in a shift register, or null.
  [[nodiscard]] const Flop* stage_before(const Flop& flop) const;
  void claim_moving_taps();
  void claim_shift_registers();
  void build_shift_register(const std::vector<Flop>& chain);

  // memories.cpp
  struct ReadPort;
  struct Plan;
  void claim_memories(MemoryRoom room);
  [[nodiscard]] Plan plan_memory(const Memory& memory, const std::vector<const Cell*>& reads) const;
  [[nodiscard]] ReadPort examine_read(const Memory& memory, const Cell& read) const;
  static void pair_roms(std::vector<Plan>& plans);
  static void spill(std::vector<Plan>& plans, MemoryRoom room);
  [[nodiscard]] double address_copies(const std::vector<const Cell*>& reads, double luts) const;
  void claim_memory(const Plan& plan);

  // dsps.cpp
  struct Sum;
  struct Slices;
  void claim_dsps();
  /// The product that `word` comes from, perhaps through a register, if it would fit one slice.
  [[nodiscard]] const Cell* product_at(const Bits& word) const;
  void add_bits_beside(const Cell& adder, const Bits& word, Bits& pins) const;
  void gather_terms(const Cell& adder, Sum& sum) const;
  void claim_sum(const Cell& root);
  void claim_slices(Slices slices, Bits result, int register_stages);
  void absorb_registers(Bits word, int stages, Bits& inputs) const;
  void absorb_operands(const Cell& product, Bits& inputs) const;

  // arithmetic.cpp
  /// The adder that alone reads `word`.
  [[nodiscard]] const Cell* adder_after(const Bits& word) const;
  [[nodiscard]] bool comes_from(Bit bit, const Cell& cell) const;
  /// The adder that `word` comes from, if all of its sum goes the same way. Low bits of `word` may pass it by.
  [[nodiscard]] const Cell* adder_before(const Bits& word) const;
  /// The same for an operand of `outer`, unless the other operand reads that adder too.
  [[nodiscard]] const Cell* adder_within(const Cell& outer, const Bits& operand) const;
  /// False if `root` and the adders before it have only two terms.
  bool build_wide_sum(const Cell& root);
  void build_adder(const Cell& cell);
  void build_cell(const Cell& cell);

  Netlist& net_;
  const Origins& origins_;
  Estimate& estimate_;
  std::vector<Cells> by_origin_;
  Users users_;
  std::vector<std::uint32_t> claims_;  ///< For each node: kNone or an index into `builders_`.
  std::vector<std::function<void()>> builders_;
  std::vector<bool> visited_;
  std::vector<bool> cell_built_;
  std::vector<std::uint32_t> pending_;
  Bits roots_;
  Bits chain_inputs_;  ///< The roots that feed carry chains.
  std::set<Bit> inverters_;
  std::set<const Cell*> folded_;    ///< The products and adders that a sum has dealt with.
  std::set<const Cell*> cascaded_;  ///< The products whose cascade output is taken.
  std::map<Bit, std::uint32_t> enable_loads_;
  std::set<std::array<Bit, 4>> control_sets_;
  std::vector<std::uint32_t> flops_built_;           ///< For each Register.
  std::map<std::array<Bit, 3>, std::size_t> masks_;  ///< The stages that follow a reset down shift registers.
};

}  // namespace starling::estimate
