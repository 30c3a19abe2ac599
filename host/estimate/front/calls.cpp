// Functions and tasks, which are expanded at each call.
#include <slang/ast/expressions/AssignmentExpressions.h>
#include <slang/ast/symbols/SubroutineSymbols.h>
#include <slang/ast/types/Type.h>

#include "host/estimate/front/lowering.hpp"
#include "host/estimate/netlist/words.hpp"

namespace starling::estimate {
namespace {

Bits count_ones(Netlist& net, std::span<const Bit> bits, std::size_t width) {
  if (bits.size() <= 1) return resized({bits.begin(), bits.end()}, width);
  const Bits low = count_ones(net, bits.first(bits.size() / 2), width);
  return add(net, low, count_ones(net, bits.subspan(bits.size() / 2), width));
}

std::string text_of(const Bits& bits) {
  std::string text;
  for (std::size_t i = bits.size() / 8; i-- > 0;) {
    const auto letter = value_of({bits.begin() + 8 * i, bits.begin() + 8 * i + 8}).value_or(0);
    if (letter != 0) text += static_cast<char>(letter);
  }
  return text;
}

}  // namespace

Bits Lowering::call(const ast::CallExpression& expression) {
  if (expression.isSystemCall()) return call_system(expression);
  const ast::SubroutineSymbol& routine = *std::get<0>(expression.subroutine);
  if (routine.flags.has(ast::MethodFlags::DPIImport) || routine.getReturnType().isFloating())
    return evaluate_constant(expression);
  if (calls_.size() >= kMaxCallDepth || ++loop_steps_ > kMaxLoopSteps) {
    const std::string limit = calls_.size() >= kMaxCallDepth ? std::to_string(kMaxCallDepth) + " nested calls"
                                                             : std::to_string(kMaxLoopSteps) + " calls and iterations";
    session_.elaboration.fail(expression.sourceRange.start(),
                              "'" + std::string(routine.name) + "' passes the limit of " + limit);
  }
  const auto formals = routine.getArguments();
  std::vector<Bits> values(formals.size());
  for (std::size_t i = 0; i < formals.size(); ++i) {
    const ast::Expression& actual = *expression.arguments()[i];
    const auto* assignment = actual.as_if<ast::AssignmentExpression>();
    if (formals[i]->direction != ast::ArgumentDirection::Out)
      values[i] = evaluate(assignment != nullptr ? assignment->left() : actual);
  }

  // In a continuous assignment there is no process to hold the locals, but none of them outlives the call.
  const Origin origin = net_.origin;
  const std::size_t outer_locals = shadowed_.size();
  calls_.push_back(&routine);
  for (std::size_t i = 0; i < formals.size(); ++i) {
    declare_local(*formals[i]);
    if (values[i].empty()) continue;
    write_whole(variable_for(*formals[i]), values[i]);
    note_sources(variable_for(*formals[i]), *expression.arguments()[i]);
  }
  const ast::VariableSymbol* returned = routine.getReturnType().isVoid() ? nullptr : routine.returnValVar;
  if (returned != nullptr) declare_local(*returned);
  if (returned != nullptr) returned_[&expression] = &variable_for(*returned);
  execute(routine.getBody());
  state_.set(jumps_ + kReturn, {});
  calls_.pop_back();
  net_.origin = origin;

  const auto value_in = [&](const ast::ValueSymbol& symbol) {
    Variable& variable = variable_for(symbol);
    return read_steps({&variable}, 0, 0, variable.width);
  };
  Bits result = returned != nullptr ? value_in(*returned) : Bits();
  for (std::size_t i = 0; i < formals.size(); ++i) values[i] = value_in(*formals[i]);
  for (; shadowed_.size() > outer_locals; shadowed_.pop_back()) {
    const Variable& local = *std::exchange(by_symbol_[shadowed_.back().first], shadowed_.back().second);
    for (std::size_t i = 0; i < local.width; ++i) state_.set(local.slots + i, {});
  }
  for (std::size_t i = 0; i < formals.size(); ++i) {
    if (formals[i]->direction == ast::ArgumentDirection::Ref) {
      if (!formals[i]->flags.has(ast::VariableFlags::Const)) write(*expression.arguments()[i], values[i], true);
    } else if (formals[i]->direction != ast::ArgumentDirection::In) {
      connect_output(*expression.arguments()[i], values[i]);
    }
  }
  return result;
}

Bits Lowering::call_system(const ast::CallExpression& expression) {
  const std::string_view name = expression.getSubroutineName();
  if (name == "$readmemh" || name == "$readmemb") read_memory_file(expression, name == "$readmemh" ? 4 : 1);
  if (expression.getSubroutineKind() == ast::SubroutineKind::Task || expression.type->isVoid()) return {};
  const auto argument = [&] { return evaluate(*expression.arguments()[0]); };
  if (name == "$signed" || name == "$unsigned") return argument();
  // Synthesis ignores what only a simulator knows.
  if (name == "$isunknown" || name == "$random" || name == "$urandom" || name == "$urandom_range" || name == "$time") {
    return Bits(expression.type->getBitstreamWidth(), kZero);
  }
  if (name == "$countones") return count_ones(net_, argument(), 32);
  if (name == "$onehot" || name == "$onehot0") {
    Bit some = kZero, several = kZero;
    for (const Bit bit : argument()) {
      several = net_.either(several, net_.both(some, bit));
      some = net_.either(some, bit);
    }
    return {net_.both(name == "$onehot" ? some : kOne, invert(several))};
  }
  if ((name == "$clog2" || name == kLenientClog2) && expression.arguments()[0]->type->isIntegral()) {
    const Bits value = argument();
    const Bits below = add(net_, value, Bits(value.size(), kOne));
    Bits result(32, kZero);
    for (std::size_t i = 0; i < below.size(); ++i) result = choose(net_, below[i], constant_bits(i + 1, 32), result);
    return choose(net_, any_of(net_, value), result, Bits(32, kZero));
  }
  return evaluate_constant(expression);
}

void Lowering::read_memory_file(const ast::CallExpression& expression, int bits_per_digit) {
  const auto arguments = expression.arguments();
  const auto* assignment = arguments[1]->as_if<ast::AssignmentExpression>();
  Variable* variable = whole_variable(assignment != nullptr ? assignment->left() : *arguments[1]);
  const ast::Type* element = variable != nullptr ? variable->symbol->getType().getArrayElementType() : nullptr;
  if (mode_ != Mode::initial || element == nullptr) return;
  while (element->isUnpackedArray()) element = element->getArrayElementType();
  const slang::ConstantRange range = variable->symbol->getType().getFixedRange();
  const std::uint64_t width = element->getBitstreamWidth(),
                      words = variable->symbol->getType().getBitstreamWidth() / width;
  const slang::SourceLocation location = expression.sourceRange.start();

  const auto assume_full = [&](const std::string& cause) {
    if (variable->memory != kNone) net_.memories[variable->memory].contents->known = false;
    remark(session_.design.findings.hints, location,
           cause + "; '" + std::string(variable->symbol->name) + "' is costed as if it were full of data");
  };
  const std::string name = text_of(evaluate(*arguments[0]));
  if (name.empty()) return;
  const auto path = session_.memory_files.find(name, session_.elaboration.file_of(location));
  if (!path) return assume_full("'" + name + "' was not found");

  const std::uint64_t lowest = std::max(range.lower(), 0);
  if (variable->memory == kNone) write_whole(*variable, Bits(variable->width, kZero));
  const auto set = [&](std::uint64_t address, std::size_t column) {
    const std::uint64_t word = address - lowest;
    if (column >= width || word >= words) return;
    if (variable->memory != kNone) return net_.memories[variable->memory].contents->set(address, column, true);
    write_bit(*variable, (range.isDescending() ? word : words - 1 - word) * width + column, kOne, kOne, true);
  };
  const std::uint64_t start = arguments.size() > 2 ? value_of(evaluate(*arguments[2])).value_or(lowest) : lowest;
  const auto [given, line] = MemoryFiles::read(*path, bits_per_digit, start, set);
  if (variable->memory != kNone) net_.memories[variable->memory].contents->words_given += given;
  if (line != 0) {
    assume_full(path->string() + ":" + std::to_string(line) + " is not a " +
                (bits_per_digit == 4 ? "hexadecimal" : "binary") + " number");
  }
}

}  // namespace starling::estimate
