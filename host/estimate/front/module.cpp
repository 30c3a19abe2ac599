// A module's ports and members.
#include <slang/ast/symbols/AttributeSymbol.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/MemberSymbols.h>
#include <slang/ast/types/Type.h>

#include "host/estimate/front/front.hpp"
#include "host/estimate/front/lowering.hpp"
#include "host/estimate/netlist/sweep.hpp"
#include "host/estimate/netlist/words.hpp"

namespace starling::estimate {
namespace {

constexpr std::size_t kMostFixedReads = 2;
constexpr std::size_t kRegisterFileWords = 64;

bool reads_signals(const ast::Expression& expression) {
  bool found = false;
  expression.visitSymbolReferences([&](const ast::Expression&, const ast::Symbol& symbol) {
    found |= symbol.kind == ast::SymbolKind::Net || symbol.kind == ast::SymbolKind::Variable;
  });
  return found;
}

/// Whether a block RAM could take in the register that addresses `read`. A ROM takes none with an initial value.
bool is_address_register(const Netlist& net, const Cell& read) {
  const Flop* first = nullptr;
  for (const Bit bit : variables_of(read.a)) {
    const Flop* flop = net.node(bit).op == Op::wire ? net.flop_at(net.node(bit).in[0]) : nullptr;
    if (first == nullptr) first = flop;
    if (flop == nullptr || flop->latch || flop->clear != kZero || flop->controls() != first->controls()) return false;
    const auto [condition, then, otherwise] = net.arms(flop->d);
    const bool resets = net.node(flop->d).op == Op::branch && (is_binary(then) || is_binary(otherwise));
    if (resets || (is_binary(flop->initial) && net.memories[read.memory].writes.empty())) return false;
  }
  return first != nullptr;
}

bool says_yes(const std::string& value) { return value == "true" || value == "yes" || value == "1"; }

}  // namespace

Design read_design(const Sources& sources) {
  const Elaboration elaboration(sources);
  Design design;
  design.findings.top = elaboration.top().name;
  design.findings.files = elaboration.needed_files();
  design.findings.hints = elaboration.notes();
  Session session{sources, elaboration, design, MemoryFiles(sources.data_folders)};
  LoweredModule& top = session.lower(elaboration.top());
  design.net = std::move(top.net);
  design.instances = std::move(top.instances);
  design.findings.io = design.net.inputs.size() + design.net.outputs.size();
  for (const auto& port : elaboration.top().body.membersOfType<ast::PortSymbol>()) {
    if (port.direction == ast::ArgumentDirection::InOut) design.findings.io -= port.getType().getBitstreamWidth();
  }
  return design;
}

LoweredModule& Session::lower(const ast::InstanceSymbol& instance) {
  const ast::InstanceBodySymbol* body =
      instance.getCanonicalBody() != nullptr ? instance.getCanonicalBody() : &instance.body;
  const auto [entry, is_new] = modules.try_emplace(body);
  LoweredModule& module = entry->second;
  std::set<const ast::Symbol*> revised;
  for (std::size_t known = kNone; is_new && known != revised.size();) {
    known = revised.size();
    module = Lowering(*this, revised).run(*body);
  }
  if (is_new) tabulate_if_smaller(module.net);
  // What a sweep can do without knowing the surroundings is done once for all the other instances.
  if (++module.uses == 2) module.net = sweep(std::move(module.net));
  return module;
}

Lowering::Lowering(Session& session, std::set<const ast::Symbol*>& revised)
    : session_(session),
      revised_(revised),
      constants_(ast::ASTContext(session.elaboration.compilation().getRoot(), ast::LookupLocation::max)) {}

LoweredModule Lowering::run(const ast::InstanceBodySymbol& body) {
  net_.outputs = lower_body(body, nullptr);
  body_ = &body;
  finish();
  return std::move(result_);
}

// Without `inputs`, they become the netlist's own.
Bits Lowering::lower_body(const ast::InstanceBodySymbol& body, const Bits* inputs) {
  const auto* outer = std::exchange(body_, &body);
  bodies_.insert(&body);
  ++result_.instances[std::string(body.name)];
  locate(body.location);

  Bits outputs;
  std::size_t taken = 0;
  for (const ast::Symbol* symbol : body.getPortList()) {
    if (const auto* interface = symbol->as_if<ast::InterfacePortSymbol>()) {
      if (inputs == nullptr) open_interface(*interface, outputs);
      continue;
    }
    const auto* port = symbol->as_if<ast::PortSymbol>();
    if (port != nullptr && port->isNullPort) continue;
    const auto* inner =
        port != nullptr && port->internalSymbol != nullptr ? port->internalSymbol->as_if<ast::ValueSymbol>() : nullptr;
    if (inner == nullptr || inner->getType().getBitstreamWidth() != port->getType().getBitstreamWidth()) {
      session_.elaboration.fail(symbol->location, "a port that is an expression is not supported");
    }
    Variable& variable = variable_for(*inner);
    variable.computed |= port->direction != ast::ArgumentDirection::Out;
    for (std::size_t i = 0; i < variable.width && port->direction != ast::ArgumentDirection::Out; ++i) {
      drive(variable, i, inputs != nullptr ? (*inputs)[taken++] : net_.inputs.emplace_back(net_.add_node(Op::input)));
    }
    if (port->direction == ast::ArgumentDirection::In) continue;
    if (port->direction != ast::ArgumentDirection::Out) {
      while (variable.pads.size() < variable.width) variable.pads.push_back(net_.add_node(Op::wire, kFloating));
    } else if (const ast::Expression* start = port->getInitializer()) {
      lower_initial([&] { write_whole(variable, evaluate(*start)); });
    }
    std::ranges::copy(variable.pads.empty() ? variable.wires : variable.pads, std::back_inserter(outputs));
  }
  lower_members(body, true);
  lower_members(body, false);

  const auto is_declaration = [](const ast::Symbol& member) {
    return member.isValue() || member.kind == ast::SymbolKind::Port;
  };
  const auto has_value = [](const ast::Symbol& member) {
    return (member.kind == ast::SymbolKind::Net || member.kind == ast::SymbolKind::Variable) &&
           member.as<ast::ValueSymbol>().getInitializer() != nullptr;
  };
  const bool empty =
      std::ranges::all_of(body.members(), is_declaration) && std::ranges::none_of(body.members(), has_value);
  if (empty && !outputs.empty() && body.getDefinition().definitionKind == ast::DefinitionKind::Module) {
    outputs = leave_out({body.location, body.location},
                        "'" + std::string(body.name) + "' has no body, like the stub of an IP core", outputs.size());
    net_.boxes.push_back({net_.origin, {}, inputs != nullptr ? *inputs : net_.inputs});
  }
  body_ = outer;
  return outputs;
}

void Lowering::open_interface(const ast::InterfacePortSymbol& port, Bits& outputs) {
  const auto [connected, modport] = port.getConnection();
  const auto* instance = connected != nullptr ? connected->as_if<ast::InstanceSymbol>() : nullptr;
  if (instance == nullptr || modport == nullptr) {
    leave_out({port.location, port.location}, "the top's interface port '" + std::string(port.name) +
                                                  "' needs a single modport to give its directions");
    return;
  }
  bodies_.insert(&instance->body);
  for (const auto& signal : modport->membersOfType<ast::ModportPortSymbol>()) {
    Variable& variable = variable_for(signal);
    for (std::size_t i = 0; i < variable.wires.size(); ++i) {
      if (signal.direction == ast::ArgumentDirection::In)
        drive(variable, i, net_.inputs.emplace_back(net_.add_node(Op::input)));
      if (signal.direction != ast::ArgumentDirection::In) outputs.push_back(variable.wires[i]);
    }
  }
}

void Lowering::lower_members(const ast::Scope& scope, bool initial_values) {
  using Kind = ast::SymbolKind;
  for (const ast::Symbol& member : scope.members()) {
    if (member.kind == Kind::GenerateBlock && member.as<ast::GenerateBlockSymbol>().isUninstantiated) continue;
    if (member.kind == Kind::GenerateBlock || member.kind == Kind::GenerateBlockArray ||
        member.kind == Kind::InstanceArray) {
      lower_members(member.as<ast::Scope>(), initial_values);
    } else if (member.kind == Kind::Net || member.kind == Kind::Variable) {
      lower_declaration(member.as<ast::ValueSymbol>(), initial_values);
    } else if (const auto* process = member.as_if<ast::ProceduralBlockSymbol>()) {
      if ((process->procedureKind == ast::ProceduralBlockKind::Initial) == initial_values) lower_process(*process);
    } else if (initial_values) {
      continue;
    } else if (const auto* assign = member.as_if<ast::ContinuousAssignSymbol>()) {
      locate(member.location);
      if (assign->getAssignment().bad()) leave_out_invalid({member.location, member.location});
      if (!assign->getAssignment().bad()) evaluate(assign->getAssignment());
    } else if (const auto* instance = member.as_if<ast::InstanceSymbol>()) {
      lower_instance(*instance);
    } else if (const auto* gate = member.as_if<ast::PrimitiveInstanceSymbol>()) {
      lower_gate(*gate);
    } else if (const auto* unknown = member.as_if<ast::UninstantiatedDefSymbol>()) {
      lower_unknown(*unknown);
    } else if (member.kind == Kind::NetAlias) {
      leave_out({member.location, member.location}, "an alias is not supported");
    }
  }
}

void Lowering::lower_declaration(const ast::ValueSymbol& symbol, bool initial_values) {
  const ast::Expression* value = symbol.getInitializer();
  const bool is_net = symbol.kind == ast::SymbolKind::Net;
  if (value == nullptr || is_net == initial_values || (!is_net && !symbol.getType().isFixedSize())) return;
  locate(symbol.location);
  if (is_net) {
    dsp_style_ = style_of(&symbol, "use_dsp");
    write_whole(variable_for(symbol), evaluate(*value));
    note_sources(variable_for(symbol), *value);
    return;
  }
  Variable& variable = variable_for(symbol);
  if (variable.memory == kNone && reads_signals(*value)) variable.follows = resized(evaluate(*value), variable.width);
  lower_initial([&] {
    if (variable.memory == kNone || symbol.getType().getBitstreamWidth() <= kMaxVariableBits / 16) {
      write_whole(variable, evaluate(*value));
    } else {
      net_.memories[variable.memory].contents->known = false;
    }
  });
}

void Lowering::finish() {
  for (const auto& [pin, origin] : box_pins_) {
    net_.origin = origin;
    const Access access = resolve(*pin);
    if (access.variable == nullptr) continue;
    if (access.variable->memory != kNone) {
      if (net_.memories[access.variable->memory].writes.empty() && value_of(access.address))
        reject_memory(*access.variable, "");
      continue;
    }
    write_steps(access, access.steps.size(), 0, Bits(access.width, kOne), kOne, [&](std::size_t bit, Bit, Bit) {
      if (!is_driven(*access.variable, bit)) drive(*access.variable, bit, net_.add_node(Op::input));
    });
  }
  // To Vivado, `assign a = b` only joins two nets, so it may be b that is driven from a.
  for (const auto& [one, other] : shorted_) {
    Node& node = net_.nodes[node_of(one)];
    if (node.op == Op::wire && !is_inverted(one) && node.in[0] == kFloating && node_of(other) != node_of(one))
      node.in[0] = other;
  }
  for (Variable& variable : variables_) {
    if (variable.local) continue;
    const ast::ValueSymbol& symbol = *variable.symbol;
    if (variable.memory != kNone) {
      const bool written = !net_.memories[variable.memory].writes.empty();
      if (written && variable.fixed_reads.size() > kMostFixedReads)
        reject_memory(variable, "many of its words are read at once");
      if (written && !variable.fixed_reads.empty() && net_.memories[variable.memory].depth <= kRegisterFileWords)
        reject_memory(variable, "one of its words is read at a fixed address");
    }
    const ast::InstanceBodySymbol* home = symbol.getParentScope()->getContainingInstance();
    if (home != nullptr && !bodies_.contains(home) && !open_path_to(*home)) {
      variable.initial =
          leave_out({symbol.location, symbol.location},
                    "'" + std::string(symbol.name) + "' is reached by a hierarchical name that does not lead downwards",
                    variable.width);
    }
    for (std::size_t i = 0; i < variable.wires.size(); ++i) {
      Bit& driver = net_.nodes[node_of(variable.wires[i])].in[0];
      if (driver == kFloating && !variable.follows.empty()) driver = variable.follows[i];
      if (driver == kFloating)
        driver = i < variable.initial.size() && !is_unknown(variable.initial[i]) ? variable.initial[i] : kZero;
    }
    latch_feedback(variable);
    const bool keep = std::ranges::any_of(std::array{"keep", "dont_touch", "mark_debug"},
                                          [&](const char* name) { return says_yes(attribute(symbol, name)); });
    if (keep) std::ranges::copy(variable.wires, std::back_inserter(net_.kept));
    if (variable.owner == kNone) continue;
    Register& owner = net_.registers[variable.owner];
    owner.keep = keep;
    owner.may_shift = style_of(&symbol, "shreg_extract") != Style::distributed &&
                      !says_yes(attribute(symbol, "async_reg")) && attribute(symbol, "srl_style") != "register";
    const std::string encoding = attribute(symbol, "fsm_encoding");
    if (!keep && (encoding.empty() || encoding == "auto" || encoding == "one_hot"))
      owner.states = count_states(variable);
  }
  for (Cell& cell : net_.cells) {
    if (cell.instance != 0) continue;
    if (cell.kind == Cell::Kind::multiply) resize_product(net_, cell);
    if (cell.kind == Cell::Kind::read) cell.holds_address |= is_address_register(net_, cell);
  }
}

bool Lowering::open_path_to(const ast::InstanceBodySymbol& body) {
  if (bodies_.contains(&body)) return true;
  const ast::InstanceSymbol* instance = body.parentInstance;
  const ast::InstanceBodySymbol* outer =
      instance != nullptr ? instance->getParentScope()->getContainingInstance() : nullptr;
  if (outer == nullptr || !open_path_to(*outer)) return false;
  revised_.insert(instance);
  return true;
}

void Lowering::locate(slang::SourceLocation location) {
  const auto [entry, is_new] = origins_.try_emplace(location);
  if (is_new) {
    const Remark place = session_.elaboration.remark(location);
    entry->second = session_.design.origins.intern(std::string(body_->name), place.file, place.line);
  }
  net_.origin = entry->second;
}

void Lowering::remark(std::vector<Remark>& list, slang::SourceLocation location, std::string text) const {
  const bool known = location && location != slang::SourceLocation::NoLocation;
  Remark added = known ? session_.elaboration.remark(location, std::move(text))
                       : session_.design.origins.remark(net_.origin, std::move(text));
  if (list.empty() || list.back() != added) list.push_back(std::move(added));
}

Bits Lowering::leave_out(slang::SourceRange range, const std::string& what, std::size_t width) {
  if (mode_ != Mode::initial) remark(session_.design.findings.uncosted, range.start(), what);
  return fresh_inputs(width);
}

Bits Lowering::leave_out_invalid(slang::SourceRange range, std::size_t width) {
  if (mode_ == Mode::initial) return leave_out(range, "", width);
  if (!range.start() || range.start() == slang::SourceLocation::NoLocation) range = {body_->location, body_->location};
  const auto complaint = session_.elaboration.complaint_about(range);
  const std::string cause = complaint ? " (line " + std::to_string(complaint->line) + ": " + complaint->text + ")" : "";
  return leave_out(range, "logic here could not be understood" + cause, width);
}

Bits Lowering::fresh_inputs(std::size_t width) {
  Bits bits(width);
  for (Bit& bit : bits) bit = net_.add_node(Op::input);
  return bits;
}

std::string Lowering::attribute(const ast::Symbol& symbol, std::string_view name) const {
  for (const ast::AttributeSymbol* found : session_.elaboration.compilation().getAttributes(symbol)) {
    if (lowered_case(found->name) != name || !found->getValue()) continue;
    const slang::ConstantValue& value = found->getValue();
    if (value.isInteger() && value.integer().getActiveBits() <= 1) return value.isTrue() ? "1" : "0";
    return lowered_case(value.convertToStr().str());
  }
  return "";
}

Style Lowering::style_of(const ast::Symbol* symbol, std::string_view name) const {
  std::string value = symbol != nullptr ? attribute(*symbol, name) : "";
  if (value.empty()) value = attribute(body_->getDefinition(), name);
  if (value == "block" || says_yes(value)) return Style::block;
  if (value == "distributed" || value == "no" || value == "false") return Style::distributed;
  return value == "registers" || value == "register" ? Style::registers : Style::automatic;
}

}  // namespace starling::estimate
