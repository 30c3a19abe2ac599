// Instances of modules, interfaces, gates, and of what has no source.
#include <slang/ast/expressions/AssignmentExpressions.h>
#include <slang/ast/expressions/MiscExpressions.h>
#include <slang/ast/expressions/OperatorExpressions.h>
#include <slang/ast/symbols/MemberSymbols.h>
#include <slang/ast/types/Type.h>
#include <slang/syntax/AllSyntax.h>

#include "host/estimate/front/lowering.hpp"
#include "host/estimate/model/primitives.hpp"
#include "host/estimate/netlist/words.hpp"

namespace starling::estimate {
namespace {

const ast::Expression& outer_side(const ast::Expression& connection) {
  const auto* assignment = connection.as_if<ast::AssignmentExpression>();
  return assignment != nullptr ? assignment->left() : connection;
}

Parameters named_parameters(const ast::UninstantiatedDefSymbol& instance, ast::EvalContext& context) {
  Parameters parameters;
  const slang::syntax::SyntaxNode* statement =
      instance.getSyntax() != nullptr ? instance.getSyntax()->parent.get() : nullptr;
  const auto* instantiation =
      statement != nullptr ? statement->as_if<slang::syntax::HierarchyInstantiationSyntax>() : nullptr;
  if (instantiation == nullptr || instantiation->parameters == nullptr) return parameters;
  const ast::ASTContext scope(*instance.getParentScope(), ast::LookupLocation::max);
  for (const auto* setting : instantiation->parameters->parameters) {
    const auto* named = setting->as_if<slang::syntax::NamedParamAssignmentSyntax>();
    if (named == nullptr || named->expr == nullptr) continue;
    const slang::ConstantValue value = ast::Expression::bind(*named->expr, scope).eval(context);
    if (!value.isInteger() && !value.isString()) continue;
    const std::string name(named->name.valueText());
    parameters.texts[name] = value.convertToStr().str();
    if (const auto number = value.convertToInt().integer().as<std::uint32_t>()) parameters.numbers[name] = *number;
  }
  return parameters;
}

struct Connection {
  std::string_view port;  ///< Empty if it goes by position.
  const ast::Expression* value = nullptr;
};

/// slang does not bind the connections of an unknown module as values.
std::vector<Connection> connections_of(const ast::UninstantiatedDefSymbol& instance) {
  namespace syntax = slang::syntax;
  std::vector<Connection> connections;
  const ast::ASTContext context(*instance.getParentScope(), ast::LookupLocation::max);
  for (const auto* connection : instance.getSyntax()->as<syntax::HierarchicalInstanceSyntax>().connections) {
    const syntax::PropertyExprSyntax* written = nullptr;
    std::string_view port;
    if (const auto* ordered = connection->as_if<syntax::OrderedPortConnectionSyntax>()) written = ordered->expr;
    if (const auto* named = connection->as_if<syntax::NamedPortConnectionSyntax>()) {
      written = named->expr;
      port = named->name.valueText();
      const ast::Symbol* symbol = named->openParen ? nullptr : context.scope->lookupName(port);
      if (symbol != nullptr && symbol->isValue()) {
        connections.push_back(
            {port, &ast::ValueExpressionBase::fromSymbol(context, *symbol, nullptr, named->sourceRange())});
      }
    }
    const syntax::ExpressionSyntax* value = written != nullptr ? context.requireSimpleExpr(*written) : nullptr;
    if (value != nullptr) connections.push_back({port, &ast::Expression::bind(*value, context)});
  }
  return connections;
}

void gather_pins(const ast::Expression& expression, std::vector<const ast::Expression*>& pins) {
  if (const auto* parts = expression.as_if<ast::ConcatenationExpression>()) {
    for (const ast::Expression* part : parts->operands()) gather_pins(*part, pins);
  } else if (expression.getSymbolReference() != nullptr) {
    pins.push_back(&expression);
  }
}

}  // namespace

void Lowering::connect_output(const ast::Expression& connection, Bits value) {
  if (connection.kind == ast::ExpressionKind::Assignment) {
    implied_ = std::move(value);
    evaluate(connection);
  } else if (connection.bad()) {
    leave_out_invalid(connection.sourceRange);
  } else if (connection.getSymbolReference() != nullptr) {
    write(connection, value, true);
  }
}

void Lowering::lower_instance(const ast::InstanceSymbol& instance) {
  locate(instance.location);
  dsp_style_ = style_of(nullptr, "use_dsp");
  Bits inputs;
  std::vector<std::pair<const ast::Expression*, std::size_t>> receivers;
  bool shares_signals = instance.isInterface() || revised_.contains(&instance);
  for (const ast::Symbol* symbol : instance.body.getPortList()) {
    shares_signals |= symbol->kind == ast::SymbolKind::InterfacePort;
    const auto* port = symbol->as_if<ast::PortSymbol>();
    if (port == nullptr || port->isNullPort) continue;
    const ast::PortConnection* connection = instance.getPortConnection(*port);
    const ast::Expression* outside = connection != nullptr ? connection->getExpression() : nullptr;
    // Vivado lets a variable meet an inout port.
    const auto* refused = outside != nullptr ? outside->as_if<ast::InvalidExpression>() : nullptr;
    if (refused != nullptr && refused->child != nullptr && !outer_side(*refused->child).bad())
      outside = &outer_side(*refused->child);
    const std::size_t width = width_of(port->getType(), port->location);
    if (port->direction != ast::ArgumentDirection::Out) {
      std::ranges::copy(resized(outside != nullptr ? evaluate(outer_side(*outside)) : Bits(), width),
                        std::back_inserter(inputs));
      if (outside != nullptr && outside->bad()) std::ranges::copy(fresh_inputs(width), inputs.end() - width);
    }
    if (port->direction != ast::ArgumentDirection::In) receivers.emplace_back(outside, width);
  }

  Bits outputs;
  if (shares_signals) {
    outputs = lower_body(instance.body, &inputs);
  } else {
    const LoweredModule& child = session_.lower(instance);
    outputs = net_.instantiate(child.net, inputs);
    for (const auto& [name, count] : child.instances) result_.instances[name] += count;
  }
  locate(instance.location);
  auto next = outputs.begin();
  for (const auto& [outside, width] : receivers) {
    if (outside != nullptr) connect_output(*outside, Bits(next, next + width));
    next += width;
  }
}

void Lowering::lower_gate(const ast::PrimitiveInstanceSymbol& gate) {
  locate(gate.location);
  const std::string_view kind = gate.primitiveType.name;
  const auto pins = gate.getPortConnections();
  if (kind == "pullup" || kind == "pulldown" || pins.size() < 2) return;
  const std::size_t outputs = kind == "buf" || kind == "not" ? pins.size() - 1 : 1;
  Bits inputs;
  for (const ast::Expression* pin : pins.subspan(outputs)) inputs.push_back(resized(evaluate(outer_side(*pin)), 1)[0]);

  Bit result = kZero;
  if (kind == "and" || kind == "nand" || kind == "buf" || kind == "not") {
    result = all_of(net_, inputs);
  } else if (kind == "or" || kind == "nor") {
    result = any_of(net_, inputs);
  } else if (kind == "xor" || kind == "xnor") {
    result = parity_of(net_, inputs);
  } else if ((kind.starts_with("bufif") || kind.starts_with("notif")) && inputs.size() == 2) {
    result = net_.mux(inputs[1] ^ (kind.ends_with('0') ? 1 : 0), inputs[0] ^ (kind[0] == 'n' ? 1 : 0), kFloating);
  } else {
    result =
        leave_out({gate.location, gate.location}, "the primitive '" + std::string(kind) + "' is not supported", 1)[0];
  }
  if (kind == "nand" || kind == "not" || kind == "nor" || kind == "xnor") result = invert(result);
  for (const ast::Expression* pin : pins.first(outputs)) connect_output(*pin, {result});
}

// Vivado retargets the gates of the older libraries, such as NAND3B1, to plain logic. By position, the output is first.
bool Lowering::lower_library_gate(const ast::UninstantiatedDefSymbol& instance) {
  const std::optional<LibraryGate> gate = library_gate(instance.definitionName);
  if (!gate) return false;
  std::vector<Connection> pins = connections_of(instance);
  std::ranges::stable_sort(pins, {}, [](const Connection& pin) { return std::pair(pin.port != "O", pin.port); });
  if (pins.size() != gate->inputs + 1 || std::ranges::any_of(pins, &ast::Expression::bad, &Connection::value))
    return false;
  Bits inputs;
  for (const Connection& pin : pins | std::views::drop(1))
    inputs.push_back(resized(evaluate(*pin.value), 1)[0] ^ (inputs.size() < gate->inverted_inputs ? 1 : 0));
  const Bit result = gate->kind == LibraryGate::Kind::all   ? all_of(net_, inputs)
                     : gate->kind == LibraryGate::Kind::any ? any_of(net_, inputs)
                                                            : parity_of(net_, inputs);
  connect_output(*pins[0].value, resized({result ^ (gate->inverts ? 1 : 0)}, pins[0].value->type->getBitstreamWidth()));
  return true;
}

void Lowering::lower_unknown(const ast::UninstantiatedDefSymbol& instance) {
  locate(instance.location);
  if (lower_library_gate(instance)) return;
  const std::string name(instance.definitionName);
  const std::optional<Cells> cells = primitive_cells(name, named_parameters(instance, constants_));
  if (!cells) {
    std::string cause = "has no source here";
    for (const std::filesystem::path file : session_.sources.foreign_files) {
      if (lowered_case(file.stem().string()) != lowered_case(name)) continue;
      cause = (lowered_case(file.extension().string()).starts_with(".vhd") ? "is VHDL (" : "is vendor IP (") +
              file.filename().string() + ")";
    }
    leave_out({instance.location, instance.location}, "module '" + name + "' " + cause);
  }

  // The directions of its ports are not known, so it keeps all that it touches alive.
  Box box{net_.origin, cells.value_or(Cells{})};
  std::vector<const ast::Expression*> pins;
  for (const auto& [port, connection] : connections_of(instance)) {
    if (connection->bad()) leave_out_invalid({instance.location, instance.location});
    if (connection->bad() || !connection->type->isBitstreamType()) continue;
    std::ranges::copy(evaluate(*connection), std::back_inserter(box.inputs));
    gather_pins(*connection, pins);
  }
  for (const ast::Expression* pin : pins) box_pins_.emplace_back(pin, box.origin);
  net_.boxes.push_back(std::move(box));
}

}  // namespace starling::estimate
