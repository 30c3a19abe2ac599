#include <slang/ast/expressions/MiscExpressions.h>
#include <slang/ast/expressions/OperatorExpressions.h>
#include <slang/ast/statements/LoopStatements.h>
#include <slang/ast/statements/MiscStatements.h>
#include <slang/ast/symbols/AttributeSymbol.h>
#include <slang/ast/symbols/SubroutineSymbols.h>
#include <slang/ast/types/Type.h>

#include "host/estimate/front/lowering.hpp"
#include "host/estimate/netlist/words.hpp"

namespace starling::estimate {
namespace {

/// Past this, a loop in an initial block is cut short, so that a deep memory costs no time.
constexpr std::uint64_t kInitialLoopSteps = 1030;
constexpr std::size_t kMaxTableBits = 16;
constexpr std::size_t kMostRowsPerLabel = 16;

struct Label {
  std::uint32_t arm = 0;
  Bits bits;
};

bool suits_table(std::size_t variables, std::size_t labels) {
  return variables <= 6 || (variables <= kMaxTableBits && kMostRowsPerLabel * labels >= std::size_t{1} << variables);
}

/// If the selector is too wide for a table, takes out the bits on which all labels agree, and returns when they match.
Bit split_common_bits(Netlist& net, Bits& selector, const std::vector<Label>& labels) {
  if (labels.size() < kLeastRomArms || suits_table(variables_of(selector).size(), labels.size())) return kOne;
  Bits rest = selector, hits;
  for (std::size_t i = 0; i < selector.size(); ++i) {
    const Bit wanted = labels[0].bits[i];
    if (!is_binary(wanted) || !std::ranges::all_of(labels, [&](const Label& label) { return label.bits[i] == wanted; }))
      continue;
    hits.push_back(invert(net.differ(std::exchange(rest[i], wanted), wanted)));
  }
  if (!suits_table(variables_of(rest).size(), labels.size())) return kOne;
  selector = rest;
  return all_of(net, hits);
}

/// Fills in the table of `arms`, if the labels cover a fair share of the selector's values.
void tabulate(Arms& arms, const Bits& selector, const std::vector<Label>& labels) {
  if (!suits_table(variables_of(selector).size(), labels.size())) return;
  Bits variables;
  for (const Bit bit : selector) {
    if (!is_constant(bit) && std::ranges::count(variables, bit & ~1U) == 0) variables.push_back(bit & ~1U);
  }
  const std::uint32_t all = (1U << variables.size()) - 1;
  arms.selector = variables;
  arms.table.assign(all + 1, arms.matches.size());
  for (const Label& label : labels | std::views::reverse) {
    std::array<std::uint32_t, 2> wanted{};  // The variables that must be 0, and 1.
    for (std::size_t i = 0; i < selector.size(); ++i) {
      if (is_constant(selector[i]) || !is_binary(label.bits[i])) continue;
      wanted[(label.bits[i] ^ selector[i]) & 1] |=
          1U << (std::ranges::find(variables, selector[i] & ~1U) - variables.begin());
    }
    const std::uint32_t free = all & ~wanted[0] & ~wanted[1];
    for (std::uint32_t subset = free;; subset = (subset - 1) & free) {
      arms.table[wanted[1] | subset] = label.arm;
      if (subset == 0) break;
    }
  }
}

}  // namespace

void Lowering::execute(const ast::Statement& statement) {
  using Kind = ast::StatementKind;
  if (statement.kind != Kind::List && statement.kind != Kind::Invalid &&
      statement.sourceRange.start() != slang::SourceLocation::NoLocation) {
    locate(statement.sourceRange.start());
  }
  switch (statement.kind) {
    case Kind::Invalid:
      if (const ast::Statement* child = statement.as<ast::InvalidStatement>().child) return execute(*child);
      leave_out_invalid(statement.sourceRange);
      return;
    case Kind::List:
      return execute_list(statement.as<ast::StatementList>().list);
    case Kind::Block:
      blocks_.push_back(statement.as<ast::BlockStatement>().blockSymbol != nullptr
                            ? statement.as<ast::BlockStatement>().blockSymbol
                            : static_cast<const ast::Symbol*>(body_));
      execute(statement.as<ast::BlockStatement>().body);
      blocks_.pop_back();
      return;
    case Kind::ExpressionStatement:
      evaluate(statement.as<ast::ExpressionStatement>().expr);
      return;
    case Kind::VariableDeclaration: {
      const ast::VariableSymbol& symbol = statement.as<ast::VariableDeclStatement>().symbol;
      if (symbol.lifetime == ast::VariableLifetime::Automatic || !calls_.empty()) declare_local(symbol);
      return;
    }
    case Kind::Conditional: {
      const auto& branch = statement.as<ast::ConditionalStatement>();
      Bit condition = kOne;
      for (const auto& each : branch.conditions) condition = net_.both(condition, truth(*each.expr));
      return state_.branch(
          condition, [&] { given(condition, [&] { execute(branch.ifTrue); }); },
          [&] {
            if (branch.ifFalse != nullptr) execute(*branch.ifFalse);
          });
    }
    case Kind::Case:
      return execute_case(statement.as<ast::CaseStatement>());
    case Kind::ForeachLoop:
      return execute_foreach(statement);
    case Kind::ForLoop:
    case Kind::RepeatLoop:
    case Kind::WhileLoop:
    case Kind::DoWhileLoop:
    case Kind::ForeverLoop:
      return execute_loop(statement);
    case Kind::Return:
      if (const ast::Expression* value = statement.as<ast::ReturnStatement>().expr;
          value != nullptr && !calls_.empty()) {
        write_whole(variable_for(*calls_.back()->returnValVar), evaluate(*value));
        note_sources(variable_for(*calls_.back()->returnValVar), *value);
      }
      return state_.assign(jumps_ + kReturn, kOne);
    case Kind::Break:
      return state_.assign(jumps_ + kBreak, kOne);
    case Kind::Continue:
      return state_.assign(jumps_ + kContinue, kOne);
    case Kind::Disable: {
      // Verilog's way to write "continue" and "break": it names the block just inside a loop, or just around it.
      const ast::Symbol* target = statement.as<ast::DisableStatement>().target.getSymbolReference();
      const auto loop = std::ranges::find(blocks_ | std::views::reverse, nullptr).base() - blocks_.begin();
      if (loop > 0 && loop < std::ssize(blocks_) && blocks_[loop] == target)
        return state_.assign(jumps_ + kContinue, kOne);
      if (loop > 1 && blocks_[loop - 2] == target) return state_.assign(jumps_ + kBreak, kOne);
      leave_out(statement.sourceRange, "this use of disable is not supported");
      return;
    }
    case Kind::Timed:
      if (statement.as<ast::TimedStatement>().timing.kind == ast::TimingControlKind::Delay) {
        return execute(statement.as<ast::TimedStatement>().stmt);
      }
      leave_out(statement.sourceRange, "an event control inside a process is not supported");
      return;
    case Kind::Empty:
    case Kind::ImmediateAssertion:
    case Kind::ConcurrentAssertion:
      return;
    default:
      leave_out(statement.sourceRange,
                "a statement of the kind " + std::string(toString(statement.kind)) + " is not supported");
  }
}

void Lowering::unless_jumped(Jump weakest, const std::function<void()>& rest) {
  Bit jumped = kZero;
  for (Slot jump = weakest; jump < kJumps; ++jump) jumped = net_.either(jumped, state_.at(jumps_ + jump).when);
  state_.branch(
      jumped, [] {},
      [&] {
        for (Slot jump = kContinue; jump < kJumps; ++jump) state_.set(jumps_ + jump, {});
        rest();
      });
}

void Lowering::execute_list(std::span<const ast::Statement* const> list) {
  for (std::size_t i = 0; i < list.size(); ++i) {
    execute(*list[i]);
    for (Slot jump = kContinue; jump < kJumps; ++jump) {
      if (state_.at(jumps_ + jump).when != kZero)
        return unless_jumped(kContinue, [&] { execute_list(list.subspan(i + 1)); });
    }
  }
}

void Lowering::declare_local(const ast::ValueSymbol& symbol) {
  if (!symbol.getType().isFixedSize() || !symbol.getType().isBitstreamType()) return;
  Variable*& known = by_symbol_[&symbol];
  if (known == nullptr || !known->local || !calls_.empty()) {
    if (!calls_.empty()) shadowed_.emplace_back(&symbol, known);
    known = &variables_.emplace_back(
        Variable{.symbol = &symbol, .width = width_of(symbol.getType(), symbol.location), .local = true});
    known->slots = state_.allocate(known->width);
  }
  Variable& variable = *known;
  variable.computed |= symbol.getInitializer() != nullptr;
  const Bit blank = symbol.getType().isFourState() ? kUnknown : kZero;
  write_whole(variable,
              symbol.getInitializer() != nullptr ? evaluate(*symbol.getInitializer()) : Bits(variable.width, blank));
}

Bit Lowering::matches(const Bits& value, const ast::Expression& label, bool wild_x, bool wild_z) {
  if (const auto* range = label.as_if<ast::ValueRangeExpression>()) {
    const auto beyond = [&](const ast::Expression& bound, bool upper) {
      if (bound.unwrapImplicitConversions().kind == ast::ExpressionKind::UnboundedLiteral) return kZero;
      const Bits limit = resized(evaluate(bound), value.size(), bound.type->isSigned());
      return less(net_, upper ? limit : value, upper ? value : limit, bound.type->isSigned());
    };
    const Bit below = beyond(range->left(), false);
    return invert(net_.either(below, beyond(range->right(), true)));
  }
  Bits wanted = resized(evaluate(label), value.size());
  for (std::size_t i = 0; i < value.size(); ++i) {
    if ((wild_x && is_unknown(wanted[i])) || (wild_z && is_floating(wanted[i]))) wanted[i] = value[i];
    if (is_constant(wanted[i]) && !is_binary(wanted[i]) && wanted[i] != value[i]) return kZero;
  }
  return equal(net_, value, wanted);
}

void Lowering::execute_case(const ast::CaseStatement& statement) {
  using Condition = ast::CaseStatementCondition;
  const Origin origin = net_.origin;
  session_.design.origins.note_case(origin);
  const Variable* chooser = whole_variable(statement.expr);
  const bool is_argument = chooser != nullptr && chooser->local && chooser->sources.size() == 1;
  selectors_.push_back(is_argument ? *chooser->sources.begin() : chooser);
  Bits selector = evaluate(statement.expr);
  const bool wild_z = statement.condition != Condition::Normal,
             wild_x = wild_z && statement.condition != Condition::WildcardJustZ;

  rom_style_ = style_of(nullptr, "rom_style");
  Arms arms;
  std::vector<Label> labels;
  std::set<Bits> plain_labels;
  bool constant_labels = true;
  const ast::Statement* fallback = statement.defaultCase;
  for (const auto& item : statement.items) {
    net_.origin = origin;
    Bit match = kZero;
    for (const ast::Expression* label : item.expressions) {
      const Bit hit = matches(selector, *label, wild_x, wild_z);
      if (hit == kZero) continue;
      match = net_.either(match, hit);
      const Bits bits =
          label->kind == ast::ExpressionKind::ValueRange ? selector : resized(evaluate(*label), selector.size());
      constant_labels &= all_constant(bits);
      if (std::ranges::all_of(bits, is_binary)) plain_labels.insert(bits);
      labels.push_back({static_cast<std::uint32_t>(arms.matches.size()), bits});
    }
    if (match == kZero) continue;
    if (match == kOne) {
      fallback = item.stmt;
      break;
    }
    arms.matches.push_back(match);
    arms.changes.push_back(state_.capture([&] { execute(*item.stmt); }));
  }
  const auto run_fallback = [&] {
    if (fallback != nullptr) execute(*fallback);
  };
  if (arms.matches.empty()) run_fallback();
  if (!arms.matches.empty()) arms.changes.push_back(state_.capture(run_fallback));
  selectors_.pop_back();
  if (arms.matches.empty()) return;

  const auto attributes = session_.elaboration.compilation().getAttributes(statement);
  const auto has = [&](std::string_view name) { return std::ranges::count(attributes, name, &ast::Symbol::name) != 0; };
  const bool unique = statement.check == ast::UniquePriorityCheck::Unique;
  arms.exclusive = plain_labels.size() == labels.size() || unique || has("parallel_case");
  arms.complete = fallback == nullptr &&
                  (has("full_case") || unique || statement.check == ast::UniquePriorityCheck::Priority) &&
                  mode_ == Mode::combinational;
  net_.origin = origin;
  const Bit in_table = constant_labels ? split_common_bits(net_, selector, labels) : kOne;
  if (constant_labels) tabulate(arms, selector, labels);
  state_.branch(
      in_table, [&] { state_.merge(arms, rom_style_); },
      [&] {
        for (const auto& [slot, assigned] : arms.changes.back()) state_.set(slot, assigned);
      });
}

void Lowering::iterate(const ast::Statement& body, const Loop& goes_on, const std::function<void()>& advance) {
  blocks_.push_back(nullptr);
  iterate_from(body, goes_on, advance, 0);
  blocks_.pop_back();
  state_.set(jumps_ + kBreak, {});
}

// While all is constant this is a plain loop. Once the end depends on a signal, the rest runs inside a branch, where
// the loop's counter stays a constant.
void Lowering::iterate_from(const ast::Statement& body, const Loop& goes_on, const std::function<void()>& advance,
                            std::size_t open) {
  const auto run_body = [&] {
    execute(body);
    state_.set(jumps_ + kContinue, {});
  };
  const auto go_on_unless_jumped = [&] {
    unless_jumped(kBreak, [&] {
      advance();
      iterate_from(body, goes_on, advance, open + 1);
    });
  };
  while (true) {
    const Bit condition = goes_on();
    if (condition == kZero) return;
    if (++loop_steps_ > kInitialLoopSteps && mode_ == Mode::initial) {
      // Those that were only filled with zeros are not among these.
      for (const Variable* variable : written_memories_) net_.memories[variable->memory].contents->known = false;
      loop_steps_ = 0;
      return;
    }
    if (mode_ == Mode::initial && (condition != kOne || open > 0)) return;
    if (loop_steps_ > kMaxLoopSteps || open > kMaxOpenIterations) {
      const std::string limit = std::to_string(open > kMaxOpenIterations ? kMaxOpenIterations : kMaxLoopSteps);
      session_.elaboration.fail(body.sourceRange.start(), "this loop passes the limit of " + limit + " iterations");
    }
    if (condition != kOne)
      return state_.branch(
          condition, [&] { run_body(), go_on_unless_jumped(); }, [] {});
    run_body();
    if (state_.at(jumps_ + kBreak).when != kZero || state_.at(jumps_ + kReturn).when != kZero)
      return go_on_unless_jumped();
    advance();
  }
}

void Lowering::execute_loop(const ast::Statement& statement) {
  const auto nothing = [] {};
  if (const auto* loop = statement.as_if<ast::ForLoopStatement>()) {
    for (const ast::VariableSymbol* counter : loop->loopVars) declare_local(*counter);
    for (const ast::Expression* start : loop->initializers) evaluate(*start);
    iterate(
        loop->body, [&] { return loop->stopExpr != nullptr ? truth(*loop->stopExpr) : kOne; },
        [&] {
          for (const ast::Expression* step : loop->steps) evaluate(*step);
        });
  } else if (const auto* repeat = statement.as_if<ast::RepeatLoopStatement>()) {
    const Bits count = resized(evaluate(repeat->count), 64, repeat->count.type->isSigned());
    std::uint64_t done = 0;
    iterate(
        repeat->body, [&] { return less(net_, constant_bits(done++, 64), count, true); }, nothing);
  } else if (const auto* before = statement.as_if<ast::WhileLoopStatement>()) {
    iterate(
        before->body, [&] { return truth(before->cond); }, nothing);
  } else if (const auto* after = statement.as_if<ast::DoWhileLoopStatement>()) {
    bool first = true;
    iterate(
        after->body, [&] { return std::exchange(first, false) ? kOne : truth(after->cond); }, nothing);
  } else if (mode_ != Mode::initial) {
    iterate(
        statement.as<ast::ForeverLoopStatement>().body, [] { return kOne; }, nothing);
  }
}

void Lowering::execute_foreach(const ast::Statement& statement) {
  const auto& loop = statement.as<ast::ForeachLoopStatement>();
  std::vector<std::pair<const ast::ValueSymbol*, slang::ConstantRange>> counters;
  std::uint64_t total = 1, done = 0;
  for (const auto& dimension : loop.loopDims | std::views::reverse) {
    if (dimension.loopVar == nullptr) continue;
    if (!dimension.range) {
      leave_out(statement.sourceRange, "a loop over a dynamic array is not supported");
      return;
    }
    declare_local(*dimension.loopVar);
    counters.emplace_back(dimension.loopVar, *dimension.range);
    total *= dimension.range->fullWidth();
  }
  const auto next = [&] {
    std::uint64_t rest = done;
    for (const auto& [counter, range] : counters) {
      const std::int64_t steps = rest % range.fullWidth();
      rest /= range.fullWidth();
      write_whole(variable_for(*counter), constant_bits(range.left + (range.isDescending() ? -steps : steps), 32));
    }
    return done++ < total ? kOne : kZero;
  };
  iterate(loop.body, next, [] {});
}

}  // namespace starling::estimate
