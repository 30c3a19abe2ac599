#include <slang/ast/expressions/AssignmentExpressions.h>
#include <slang/ast/expressions/ConversionExpression.h>
#include <slang/ast/expressions/MiscExpressions.h>
#include <slang/ast/expressions/OperatorExpressions.h>
#include <slang/ast/types/Type.h>

#include <bit>

#include "host/estimate/front/lowering.hpp"
#include "host/estimate/netlist/words.hpp"

namespace starling::estimate {
namespace {

Bits repeated(const Bits& unit, std::size_t width) {
  Bits bits(unit.empty() ? 0 : width);
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = unit[i % unit.size()];
  return bits;
}

/// Vivado sizes the operand `x / 4` by x, unlike `x >> 2`. Zero for any other.
std::uint32_t width_before_scaling(const ast::Expression& operand) {
  const auto* scaled = operand.unwrapImplicitConversions().as_if<ast::BinaryExpression>();
  if (scaled == nullptr || scaled->op != ast::BinaryOperator::Divide) return 0;
  const ast::Expression& whole = scaled->left().unwrapImplicitConversions();
  const ast::Symbol* symbol = whole.getSymbolReference();
  return symbol == nullptr || symbol->kind == ast::SymbolKind::Parameter ? 0 : whole.type->getBitWidth() + 1;
}

bool is_word(const ast::Type& type) { return type.isBitstreamType() && type.isFixedSize(); }

}  // namespace

std::uint64_t Lowering::width_of(const ast::Type& type, slang::SourceLocation location) const {
  const std::uint64_t width = type.getBitstreamWidth();
  if (width > kMaxVariableBits) {
    session_.elaboration.fail(location, "this has " + std::to_string(width) +
                                            " bits, and the limit for anything but a RAM is " +
                                            std::to_string(kMaxVariableBits));
  }
  return width;
}

Bits Lowering::bits_of(const slang::ConstantValue& value) {
  Bits bits;
  if (value.isInteger()) {
    const slang::SVInt& number = value.integer();
    bits.resize(number.getBitWidth());
    for (std::size_t i = 0; i < bits.size(); ++i) {
      if (!number.hasUnknown()) {
        bits[i] = number.getRawPtr()[i / 64] >> (i % 64) & 1;
      } else {
        const slang::logic_t digit = number[static_cast<std::int32_t>(i)];
        bits[i] = digit.value == slang::logic_t::Z_VALUE ? kFloating : digit.isUnknown() ? kUnknown : digit.value;
      }
    }
  } else if (value.isString()) {
    return bits_of(value.convertToInt());
  } else if (value.isUnpacked()) {
    for (const auto& element : value.elements() | std::views::reverse)
      std::ranges::copy(bits_of(element), std::back_inserter(bits));
  }
  return bits;
}

Bits Lowering::evaluate_constant(const ast::Expression& expression) {
  const slang::ConstantValue value = expression.eval(constants_);
  const std::size_t width = is_word(*expression.type) ? width_of(*expression.type, expression.sourceRange.start()) : 0;
  if (value) return expression.type->isString() ? bits_of(value) : resized(bits_of(value), width);
  constants_.reset();
  const auto* call = expression.as_if<ast::CallExpression>();
  const std::string what = call != nullptr ? std::string(call->getSubroutineName())
                                           : "an expression of the kind " + std::string(toString(expression.kind));
  return leave_out(expression.sourceRange, what + " is supported only where it is constant", width);
}

Bit Lowering::truth(const ast::Expression& expression) {
  if (expression.bad()) return leave_out_invalid(expression.sourceRange, 1)[0];
  if (expression.type->isFloating()) return expression.eval(constants_).isTrue() ? kOne : kZero;
  return any_of(net_, evaluate(expression));
}

Bits Lowering::concatenate(std::span<const ast::Expression* const> parts) {
  Bits bits;
  for (const ast::Expression* part : parts | std::views::reverse)
    std::ranges::copy(evaluate(*part), std::back_inserter(bits));
  return bits;
}

Bits Lowering::evaluate_stream(const ast::Expression& expression) {
  const auto& stream = expression.as<ast::StreamingConcatenationExpression>();
  std::vector<const ast::Expression*> parts;
  for (const auto& part : stream.streams()) parts.push_back(part.operand);
  Bits bits = concatenate(parts), reversed;
  if (stream.getSliceSize() == 0) return bits;
  for (std::size_t low = 0; low < bits.size(); low += stream.getSliceSize()) {
    reversed.insert(reversed.begin(), bits.begin() + low,
                    bits.begin() + std::min<std::size_t>(low + stream.getSliceSize(), bits.size()));
  }
  return reversed;
}

Bits Lowering::evaluate(const ast::Expression& expression) {
  using Kind = ast::ExpressionKind;
  if (expression.bad()) {
    const auto* invalid = expression.as_if<ast::InvalidExpression>();
    const ast::Expression* inner = invalid != nullptr && invalid->child != nullptr ? invalid->child : &expression;
    const auto* task = inner->as_if<ast::CallExpression>();
    if (task != nullptr && task->isSystemCall() && task->getSubroutineKind() == ast::SubroutineKind::Task) return {};
    return leave_out_invalid(inner->sourceRange);
  }
  const auto width = [&] { return width_of(*expression.type, expression.sourceRange.start()); };
  switch (expression.kind) {
    case Kind::NamedValue:
    case Kind::HierarchicalValue:
    case Kind::ElementSelect:
    case Kind::RangeSelect:
    case Kind::MemberAccess:
      return is_word(*expression.type) ? read(expression) : evaluate_constant(expression);
    case Kind::UnaryOp:
      return evaluate_unary(expression);
    case Kind::BinaryOp:
      return evaluate_binary(expression);
    case Kind::Assignment:
      return evaluate_assignment(expression);
    case Kind::Call:
      return call(expression.as<ast::CallExpression>());
    case Kind::Streaming:
      return evaluate_stream(expression);
    case Kind::EmptyArgument:
    case Kind::LValueReference:
      return resized(implied_, width());
    case Kind::MinTypMax:
      return evaluate(expression.as<ast::MinTypMaxExpression>().selected());
    case Kind::Concatenation:
      return concatenate(expression.as<ast::ConcatenationExpression>().operands());
    case Kind::Replication:
      return repeated(evaluate(expression.as<ast::ReplicationExpression>().concat()), width());
    case Kind::SimpleAssignmentPattern:
    case Kind::StructuredAssignmentPattern:
    case Kind::ReplicatedAssignmentPattern:
      return repeated(concatenate(static_cast<const ast::AssignmentPatternExpressionBase&>(expression).elements()),
                      width());
    case Kind::ConditionalOp: {
      const auto& choice = expression.as<ast::ConditionalExpression>();
      const Bit condition = truth(*choice.conditions[0].expr);
      if (is_constant(condition)) return evaluate(condition == kOne ? choice.left() : choice.right());
      Bits then;
      given(condition, [&] { then = resized(evaluate(choice.left()), width()); });
      return choose(net_, condition, then, resized(evaluate(choice.right()), width()));
    }
    case Kind::Inside: {
      const Bits value = evaluate(expression.as<ast::InsideExpression>().left());
      Bits hits;
      for (const ast::Expression* label : expression.as<ast::InsideExpression>().rangeList()) {
        hits.push_back(label->type->isUnpackedArray()
                           ? leave_out(label->sourceRange, "an array after inside is not supported", 1)[0]
                           : matches(value, *label, true, true));
      }
      return {any_of(net_, hits)};
    }
    case Kind::Conversion: {
      const auto& conversion = expression.as<ast::ConversionExpression>();
      const ast::Expression& operand = conversion.operand();
      if (operand.kind == Kind::Streaming) {
        Bits bits = evaluate(operand);
        bits.insert(bits.begin(), width() - std::min(width(), bits.size()), kZero);
        return resized(bits, width());
      }
      if (!is_word(*operand.type) || !is_word(*expression.type)) return evaluate_constant(expression);
      const bool propagated = conversion.conversionKind == ast::ConversionKind::Propagated;
      return resized(evaluate(operand), width(), (propagated ? expression : operand).type->isSigned());
    }
    default:
      return evaluate_constant(expression);
  }
}

Bits Lowering::evaluate_unary(const ast::Expression& expression) {
  using Operator = ast::UnaryOperator;
  const auto& unary = expression.as<ast::UnaryExpression>();
  if (!is_word(*unary.operand().type)) return evaluate_constant(expression);
  Bits value = evaluate(unary.operand());
  const Bits zero(value.size(), kZero);
  switch (unary.op) {
    case Operator::Plus:
      return value;
    case Operator::Minus:
      return add(net_, zero, inverted(value), kOne);
    case Operator::BitwiseNot:
      return inverted(value);
    case Operator::BitwiseAnd:
      return {all_of(net_, value)};
    case Operator::BitwiseNand:
      return {invert(all_of(net_, value))};
    case Operator::BitwiseOr:
      return {any_of(net_, value)};
    case Operator::BitwiseNor:
    case Operator::LogicalNot:
      return {invert(any_of(net_, value))};
    case Operator::BitwiseXor:
      return {parity_of(net_, value)};
    case Operator::BitwiseXnor:
      return {invert(parity_of(net_, value))};
    default:
      break;
  }
  const bool up = unary.op == Operator::Preincrement || unary.op == Operator::Postincrement;
  const Bits stepped = up ? add(net_, value, zero, kOne) : add(net_, value, inverted(zero));
  if (Variable* variable = whole_variable(unary.operand())) variable->computed = true;
  write(unary.operand(), stepped, true);
  return unary.op == Operator::Preincrement || unary.op == Operator::Predecrement ? stepped : value;
}

Bits Lowering::evaluate_binary(const ast::Expression& expression) {
  using Operator = ast::BinaryOperator;
  const auto& binary = expression.as<ast::BinaryExpression>();
  if (!is_word(*binary.left().type) || !is_word(*binary.right().type)) return evaluate_constant(expression);
  Bits a = evaluate(binary.left());
  switch (binary.op) {
    case Operator::LogicalAnd:
    case Operator::LogicalOr:
    case Operator::LogicalImplication: {
      const Bit decides = any_of(net_, a) ^ (binary.op == Operator::LogicalOr ? 0 : 1);
      const Bit other = decides == kOne ? kZero : truth(binary.right());
      return {binary.op == Operator::LogicalAnd ? net_.both(invert(decides), other) : net_.either(decides, other)};
    }
    case Operator::WildcardEquality:
      return {matches(a, binary.right(), true, true)};
    case Operator::WildcardInequality:
      return {invert(matches(a, binary.right(), true, true))};
    default:
      break;
  }
  const Bits b = evaluate(binary.right());
  const bool is_signed = binary.left().type->isSigned();
  const auto bitwise = [&](Bit (Netlist::*gate)(Bit, Bit)) {
    for (std::size_t i = 0; i < a.size(); ++i) a[i] = (net_.*gate)(a[i], b[i]);
    return a;
  };
  switch (binary.op) {
    case Operator::Add:
      return add_within_bounds(a, b);
    case Operator::Subtract:
      return add(net_, a, inverted(b), kOne, dsp_style_);
    case Operator::Multiply:
      return multiply(net_, a, b, is_signed, dsp_style_,
                      {width_before_scaling(binary.left()), width_before_scaling(binary.right())});
    case Operator::Divide:
      return divide(net_, Cell::Kind::divide, a, b, is_signed);
    case Operator::Mod:
      return divide(net_, Cell::Kind::remainder, a, b, is_signed);
    case Operator::BinaryAnd:
      return bitwise(&Netlist::both);
    case Operator::BinaryOr:
      return bitwise(&Netlist::either);
    case Operator::BinaryXor:
      return bitwise(&Netlist::differ);
    case Operator::BinaryXnor:
      return inverted(bitwise(&Netlist::differ));
    case Operator::Equality:
    case Operator::CaseEquality:
      return {equal(net_, a, b)};
    case Operator::Inequality:
    case Operator::CaseInequality:
      return {invert(equal(net_, a, b))};
    case Operator::LessThan:
      return {compare(a, b, is_signed)};
    case Operator::GreaterThan:
      return {compare(b, a, is_signed)};
    case Operator::LessThanEqual:
      return {invert(compare(b, a, is_signed))};
    case Operator::GreaterThanEqual:
      return {invert(compare(a, b, is_signed))};
    case Operator::LogicalShiftLeft:
    case Operator::ArithmeticShiftLeft:
      return shift_left(net_, a, b);
    case Operator::LogicalShiftRight:
      return shift_right(net_, a, b, kZero);
    case Operator::ArithmeticShiftRight:
      return shift_right(net_, a, b, is_signed ? a.back() : kZero);
    case Operator::Power:
      return evaluate_power(expression, a, b);
    default:
      return {invert(net_.differ(any_of(net_, a), any_of(net_, b)))};
  }
}

// Vivado makes plain logic of an unsigned comparison with a constant of the same module.
Bit Lowering::compare(const Bits& a, const Bits& b, bool is_signed) {
  if (is_signed || all_constant(a) == all_constant(b)) return less(net_, a, b, is_signed);
  const Bit result = ripple_less(net_, a, b);
  if (const auto limit = value_of(b)) bounds_[result] = {resized(a, unsigned_width(a)), *limit - 1};
  return result;
}

void Lowering::given(Bit condition, const std::function<void()>& path) {
  holding_.push_back(condition);
  path();
  holding_.pop_back();
}

// In `if (n < 1000) n <= n + 1`, Vivado sees that the sum has ten bits, however wide n is declared.
Bits Lowering::add_within_bounds(const Bits& a, const Bits& b) {
  Bits sum = add(net_, a, b, kZero, dsp_style_);
  const auto bound = holding_.empty() ? bounds_.end() : bounds_.find(holding_.back());
  if (bound == bounds_.end()) return sum;
  const auto& [word, most] = bound->second;
  const std::uint64_t step = value_of(b).value_or(0);
  const std::size_t width = std::bit_width(most + step);
  if (most + step > most && width < sum.size() && word.size() <= a.size() && resized(word, a.size()) == a)
    std::fill(sum.begin() + width, sum.end(), kZero);
  return sum;
}

Bits Lowering::evaluate_power(const ast::Expression& expression, Bits base, const Bits& exponent) {
  Bits result = constant_bits(1, base.size());
  if (value_of(base) == 2) return shift_left(net_, result, exponent);
  if (!all_constant(exponent)) return evaluate_constant(expression);
  for (std::size_t i = 0; i < unsigned_width(exponent); ++i) {
    if (i > 0) base = multiply(net_, base, base, expression.type->isSigned(), dsp_style_);
    if (exponent[i] == kOne) result = multiply(net_, result, base, expression.type->isSigned(), dsp_style_);
  }
  return result;
}

Bits Lowering::evaluate_assignment(const ast::Expression& expression) {
  const auto& assignment = expression.as<ast::AssignmentExpression>();
  const ast::Expression& target = assignment.left();
  if (target.kind != ast::ExpressionKind::Streaming && !is_word(*target.type)) {
    return leave_out(expression.sourceRange, "a variable of the type " + target.type->toString() + " is not supported");
  }
  const ast::Symbol* symbol = target.getSymbolReference();
  dsp_style_ = style_of(symbol, "use_dsp");
  if (symbol != nullptr && !attribute(*symbol, "rom_style").empty()) rom_style_ = style_of(symbol, "rom_style");
  if (assignment.isCompound()) implied_ = evaluate(target);
  Bits value = evaluate(assignment.right());
  if (Variable* variable = whole_variable(target)) note_sources(*variable, assignment.right());
  write(target, value, assignment.isBlocking());
  return value;
}

void Lowering::note_sources(Variable& variable, const ast::Expression& value) {
  if (variable.computed) return;
  variable.selectors.insert(selectors_.begin(), selectors_.end());
  const ast::Expression& source = value.unwrapImplicitConversions();
  if (const auto* choice = source.as_if<ast::ConditionalExpression>()) {
    note_sources(variable, choice->left());
    note_sources(variable, choice->right());
  } else if (const auto called = returned_.find(&source); called != returned_.end()) {
    variable.sources.insert(called->second);
  } else if (Variable* other = whole_variable(source)) {
    variable.sources.insert(other);
  } else if (source.kind == ast::ExpressionKind::NamedValue || source.kind == ast::ExpressionKind::IntegerLiteral ||
             source.kind == ast::ExpressionKind::UnbasedUnsizedIntegerLiteral) {
    const Bits bits = resized(evaluate(source), variable.width);
    if (std::ranges::all_of(bits, is_binary)) variable.constants.insert(value_of(bits).value_or(0));
  } else {
    variable.computed = true;
  }
}

}  // namespace starling::estimate
