// Turns one module of slang's elaborated tree into a netlist, by running its processes on symbolic bits.
//
// A value is a flat word. The leftmost element of an array is its most significant part, packed or not.
#pragma once

#include <slang/ast/EvalContext.h>
#include <slang/ast/expressions/CallExpression.h>
#include <slang/ast/statements/ConditionalStatements.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/PortSymbols.h>
#include <slang/ast/symbols/VariableSymbols.h>

#include <deque>
#include <unordered_map>

#include "host/estimate/front/elaboration.hpp"
#include "host/estimate/front/memory_files.hpp"
#include "host/estimate/front/state.hpp"
#include "host/estimate/letter_case.hpp"
#include "host/estimate/model/model.hpp"

namespace starling::estimate {

namespace ast = slang::ast;

inline constexpr std::uint64_t kMaxVariableBits = 1 << 22;
inline constexpr std::uint64_t kMaxLoopSteps = 1 << 20;  ///< In one process.
inline constexpr std::size_t kMaxCallDepth = 128;
inline constexpr std::size_t kMaxOpenIterations = 4096;  ///< Of a loop whose end depends on a signal.

/// A module at one set of parameters. It is lowered once, and copied for each instance.
struct LoweredModule {
  Netlist net;
  std::map<std::string, std::uint32_t> instances;  ///< Itself and all below it.
  std::uint32_t uses = 0;
};

/// What all modules of a run share.
struct Session {
  LoweredModule& lower(const ast::InstanceSymbol& instance);

  const Sources& sources;
  const Elaboration& elaboration;
  Design& design;
  MemoryFiles memory_files;
  std::map<const ast::InstanceBodySymbol*, LoweredModule> modules;
};

class Lowering {
 public:
  /// Arrays are taken for memories, and instances for closed boxes, except those in `revised`. Where that turns out to
  /// be wrong the symbol is added there, and the module must be lowered again.
  Lowering(Session& session, std::set<const ast::Symbol*>& revised);

  LoweredModule run(const ast::InstanceBodySymbol& body);

 private:
  enum class Mode : std::uint8_t { continuous, initial, combinational, clocked };

  struct PortSlots {
    Slot address = 0;
    Slot data = 0;
    bool blocking = false;
  };

  struct Variable {
    const ast::ValueSymbol* symbol = nullptr;
    std::uint64_t width = 0;  ///< Of a word, if this is a memory.
    Bits wires;               ///< What a reader sees.
    Bits pads;                ///< What a driver drives, for an inout port.
    Bits initial;
    Bits follows;        ///< For `logic x = signal;`, which Vivado takes as a wire if nothing else assigns x.
    Slot slots = kNone;  ///< `width` for "=", then as many for "<=".
    bool local = false;  ///< To one call of a subroutine, or to a loop.
    Origin assigned_at = 0;
    std::uint32_t owner = kNone;  ///< Its Register.

    std::uint32_t memory = kNone;
    std::vector<slang::ConstantRange> dimensions;  ///< Of a memory.
    std::vector<PortSlots> ports;                  ///< The current process's writes to a memory.
    std::set<std::uint64_t> fixed_reads;

    // A state machine's register is only ever given constants, directly or through others, in a case that it selects.
    std::set<std::uint64_t> constants;
    std::set<Variable*> sources;
    std::set<const Variable*> selectors;  ///< Of the cases that assign it.
    bool computed = false;
  };

  /// One selection: `width` bits at `scale * index + bias`, of a value of `outer` bits.
  struct Step {
    Bits index;
    bool is_signed = false;
    std::int64_t scale = 0, bias = 0, width = 0, outer = 0;
  };

  /// A variable or a computed value, and the selections from it, outermost first.
  struct Access {
    Variable* variable = nullptr;
    Bits value;
    std::vector<Step> steps;
    Bits address;  ///< For a memory; `steps` then select within the word.
    std::int64_t width = 0;
    bool valid = true;
  };

  struct Bound {
    Bits word;
    std::uint64_t most = 0;
  };

  using Loop = std::function<Bit()>;
  enum Jump : std::uint8_t { kContinue, kBreak, kReturn, kJumps };

  // module.cpp
  Bits lower_body(const ast::InstanceBodySymbol& body, const Bits* inputs);
  void lower_members(const ast::Scope& scope, bool initial_values);
  void lower_declaration(const ast::ValueSymbol& symbol, bool initial_values);
  void open_interface(const ast::InterfacePortSymbol& port, Bits& outputs);
  void finish();
  /// Has the instances that lead down to `body` lowered in place next time. False if it is not below this module.
  bool open_path_to(const ast::InstanceBodySymbol& body);
  void locate(slang::SourceLocation location);
  void remark(std::vector<Remark>& list, slang::SourceLocation location, std::string text) const;
  /// Names what is left out, and returns signals of unknown value in its place.
  Bits leave_out(slang::SourceRange range, const std::string& what, std::size_t width = 0);
  Bits leave_out_invalid(slang::SourceRange range, std::size_t width = 0);
  Bits fresh_inputs(std::size_t width);
  /// In lower case; empty if it is absent.
  [[nodiscard]] std::string attribute(const ast::Symbol& symbol, std::string_view name) const;
  /// From the symbol's attribute, or else the module's.
  [[nodiscard]] Style style_of(const ast::Symbol* symbol, std::string_view name) const;

  // instances.cpp
  void lower_instance(const ast::InstanceSymbol& instance);
  void lower_gate(const ast::PrimitiveInstanceSymbol& gate);
  /// False if the instance is no such gate.
  bool lower_library_gate(const ast::UninstantiatedDefSymbol& instance);
  void lower_unknown(const ast::UninstantiatedDefSymbol& instance);
  void connect_output(const ast::Expression& connection, Bits value);

  // processes.cpp
  void lower_process(const ast::ProceduralBlockSymbol& process);
  void lower_initial(const std::function<void()>& body);
  void lower_clocked(const ast::Statement& body, const std::vector<const ast::TimingControl*>& edges);
  Changes run_process(const ast::Statement& body);
  /// Calls `each` for every bit of a variable that `changes` assigns.
  void for_each_assigned(const Changes& changes, const std::function<void(Variable&, std::size_t)>& each);
  Assigned outcome(const Changes& changes, const Variable& variable, std::size_t bit);
  void add_flop(Variable& variable, std::size_t bit, Flop flop, bool blocking);
  /// Makes latches of the bits that are driven as in `assign x = open ? d : x`.
  void latch_feedback(Variable& variable);
  void add_write_ports(const Changes& changes, Bit clock, Bit allowed);
  [[nodiscard]] static std::uint32_t count_states(Variable& variable);

  // statements.cpp
  void execute(const ast::Statement& statement);
  void execute_list(std::span<const ast::Statement* const> list);
  void execute_case(const ast::CaseStatement& statement);
  void execute_loop(const ast::Statement& statement);
  void execute_foreach(const ast::Statement& statement);
  void iterate(const ast::Statement& body, const Loop& goes_on, const std::function<void()>& advance);
  void iterate_from(const ast::Statement& body, const Loop& goes_on, const std::function<void()>& advance,
                    std::size_t open);
  void unless_jumped(Jump weakest, const std::function<void()>& rest);
  void declare_local(const ast::ValueSymbol& symbol);
  Bit matches(const Bits& value, const ast::Expression& label, bool wild_x, bool wild_z);

  // expressions.cpp
  Bits evaluate(const ast::Expression& expression);
  Bit truth(const ast::Expression& expression);
  Bits evaluate_constant(const ast::Expression& expression);
  Bits evaluate_unary(const ast::Expression& expression);
  Bits evaluate_binary(const ast::Expression& expression);
  Bit compare(const Bits& a, const Bits& b, bool is_signed);
  Bits add_within_bounds(const Bits& a, const Bits& b);
  /// Runs `path` in the knowledge that `condition` is true.
  void given(Bit condition, const std::function<void()>& path);
  Bits evaluate_power(const ast::Expression& expression, Bits base, const Bits& exponent);
  Bits evaluate_assignment(const ast::Expression& expression);
  Bits concatenate(std::span<const ast::Expression* const> parts);
  Bits evaluate_stream(const ast::Expression& expression);
  void note_sources(Variable& variable, const ast::Expression& value);
  [[nodiscard]] std::uint64_t width_of(const ast::Type& type, slang::SourceLocation location) const;
  static Bits bits_of(const slang::ConstantValue& value);

  // calls.cpp
  Bits call(const ast::CallExpression& expression);
  Bits call_system(const ast::CallExpression& expression);
  void read_memory_file(const ast::CallExpression& expression, int bits_per_digit);

  // access.cpp
  Variable& variable_for(const ast::ValueSymbol& symbol);
  Variable* whole_variable(const ast::Expression& expression);
  void make_memory(Variable& variable);
  void reject_memory(Variable& variable, const std::string& reason);
  Access resolve(const ast::Expression& expression);
  void gather_steps(const ast::Expression& expression, Access& access);
  Bits read(const ast::Expression& expression);
  Bits read_steps(const Access& access, std::size_t steps, std::int64_t offset, std::int64_t width);
  Bit read_bit(Variable& variable, std::size_t bit);
  Bits read_memory(Variable& variable, const Bits& address);
  void write(const ast::Expression& target, const Bits& value, bool blocking);
  void write_steps(const Access& access, std::size_t steps, std::int64_t offset, const Bits& value, Bit condition,
                   const std::function<void(std::size_t, Bit, Bit)>& store);
  void write_bit(Variable& variable, std::size_t bit, Bit value, Bit condition, bool blocking);
  void write_whole(Variable& variable, const Bits& value);
  void write_memory(const Access& access, const Bits& value, bool blocking);
  void drive(Variable& variable, std::size_t bit, Bit value);
  [[nodiscard]] bool is_driven(const Variable& variable, std::size_t bit) const;

  Session& session_;
  std::set<const ast::Symbol*>& revised_;
  LoweredModule result_;
  Netlist& net_ = result_.net;
  State state_{net_};
  ast::EvalContext constants_;

  const ast::InstanceBodySymbol* body_ = nullptr;
  std::set<const ast::InstanceBodySymbol*>
      bodies_;  ///< With interfaces, and modules that take them, there are several.
  std::deque<Variable> variables_;
  std::unordered_map<const ast::Symbol*, Variable*> by_symbol_;
  std::unordered_map<const ast::Symbol*, Bits> parameters_;
  std::unordered_map<const ast::Expression*, Variable*> returned_;  ///< By the latest run of each call.
  std::map<Slot, Variable*> by_slot_;
  std::unordered_map<slang::SourceLocation, Origin> origins_;
  std::vector<std::pair<const ast::Expression*, Origin>> box_pins_;  ///< Each is an output if nothing else drives it.
  std::vector<std::pair<Bit, Bit>> shorted_;                         ///< Drivers of one net, each way round.

  Mode mode_ = Mode::continuous;
  Slot jumps_ = state_.allocate(kJumps);
  std::uint64_t loop_steps_ = 0;
  std::vector<std::pair<Bit, Bit>> assumed_;  ///< Asynchronous resets, and the values that they are taken to have.
  std::map<Bit, Bound> bounds_;               ///< What a comparison with a constant says of its word, while it holds.
  Bits holding_;                              ///< The conditions of the branches around the current statement.
  std::vector<Variable*> written_memories_;   ///< By the current process.
  std::vector<std::pair<const ast::Symbol*, Variable*>> shadowed_;  ///< By the locals of the calls under way.
  std::vector<const ast::SubroutineSymbol*> calls_;
  std::vector<const ast::Symbol*> blocks_;  ///< Around the current statement; null for a loop.
  std::vector<const Variable*> selectors_;  ///< Of the cases around the current statement.
  Bits implied_;                            ///< The value of an empty argument, or of the left side of "+=".
  Style dsp_style_ = Style::automatic;
  Style rom_style_ = Style::automatic;  ///< Of what the arms of the current case assign.
};

}  // namespace starling::estimate
