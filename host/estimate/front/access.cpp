// Reading and writing variables, parts of them, and memories.
#include <slang/ast/expressions/AssignmentExpressions.h>
#include <slang/ast/expressions/MiscExpressions.h>
#include <slang/ast/expressions/OperatorExpressions.h>
#include <slang/ast/expressions/SelectExpressions.h>
#include <slang/ast/symbols/MemberSymbols.h>
#include <slang/ast/symbols/ParameterSymbols.h>
#include <slang/ast/types/AllTypes.h>
#include <slang/ast/types/NetType.h>

#include <bit>

#include "host/estimate/front/lowering.hpp"
#include "host/estimate/netlist/words.hpp"

namespace starling::estimate {
namespace {

/// A larger array is taken for a RAM even where a smaller one would be registers.
constexpr std::uint64_t kLargeArrayBits = 32768;
constexpr std::size_t kMostWritesInAProcess = 8;
/// An array of nets is tried as a ROM, whose words are each assigned a constant, from this depth.
constexpr std::uint64_t kLeastWiredRomDepth = 65;
constexpr std::size_t kMaxIndexBits = 33;

bool is_signal(const ast::Symbol& symbol) {
  return symbol.kind != ast::SymbolKind::Parameter && symbol.kind != ast::SymbolKind::EnumValue &&
         symbol.kind != ast::SymbolKind::Specparam;
}

std::size_t address_bits(slang::ConstantRange range) {
  return std::bit_width(static_cast<std::uint32_t>(range.upper()));
}

/// Walks the values of a step's index, from its top bit down, and leaves out those that select nothing.
template <typename Step>
struct IndexWalk {
  [[nodiscard]] std::int64_t weight(std::size_t bit) const {
    return (step.is_signed && bit + 1 == step.index.size() ? -1 : 1) * (std::int64_t{1} << bit) * step.scale;
  }
  /// Whether `width` bits at `base`, moved by any value of the low `bits` of the index, can touch the outer value.
  [[nodiscard]] bool reaches(std::int64_t base, std::int64_t width, std::size_t bits) const {
    if (bits == step.index.size() && bits > 0) return true;
    const std::int64_t span = ((std::int64_t{1} << bits) - 1) * step.scale;
    return base + std::max<std::int64_t>(span, 0) + width > 0 && base + std::min<std::int64_t>(span, 0) < step.outer;
  }

  const Step& step;
};

/// A word that has been moved by the low bits of an index.
struct Turned {
  std::size_t index_bits = 0;
  std::int64_t bias = 0;
  Bits values, written;
};

/// The places of `x[i +: n] <= d` overlap. With d rotated once, each bit of x has a single source instead of n.
template <typename Step>
std::optional<Turned> turn_for(Netlist& net, const Step& step, const Bits& value) {
  const std::size_t bits = std::bit_width(value.size() - 1), period = std::size_t{1} << bits;
  if (std::abs(step.scale) != 1 || bits < 2 || step.index.size() <= bits) return std::nullopt;
  Bits amount(step.index.begin(), step.index.begin() + bits);
  if (all_constant(amount)) return std::nullopt;
  if (step.scale < 0) amount = inverted(amount);
  Bits ring = resized(value, period);
  for (std::size_t stage = 0; stage < bits; ++stage) {
    Bits rotated = ring;
    std::ranges::rotate(rotated, rotated.end() - (1 << stage));
    ring = choose(net, amount[stage], rotated, ring, Op::select);
  }
  Turned turned{bits, step.scale < 0 ? 1 - static_cast<std::int64_t>(period) : 0};
  turned.written = shift_left(net, resized(Bits(value.size(), kOne), value.size() + period - 1), amount);
  for (std::size_t i = 0; i < turned.written.size(); ++i) turned.values.push_back(ring[i % period]);
  return turned;
}

}  // namespace

Lowering::Variable& Lowering::variable_for(const ast::ValueSymbol& symbol) {
  if (const auto* port = symbol.as_if<ast::ModportPortSymbol>(); port != nullptr && port->internalSymbol != nullptr) {
    return variable_for(port->internalSymbol->as<ast::ValueSymbol>());
  }
  Variable*& known = by_symbol_[&symbol];
  if (known != nullptr) return *known;
  Variable& variable = *(known = &variables_.emplace_back(Variable{.symbol = &symbol}));
  if (symbol.kind == ast::SymbolKind::ModportPort)
    leave_out({symbol.location, symbol.location}, "a modport expression is not supported");
  if (symbol.getType().isError()) leave_out_invalid({symbol.location, symbol.location});
  make_memory(variable);
  if (variable.memory != kNone) return variable;
  variable.width = width_of(symbol.getType(), symbol.location);
  const auto* net = symbol.as_if<ast::NetSymbol>();
  const Bit supply = net != nullptr && net->netType.netKind == ast::NetType::Supply1 ? kOne : kFloating;
  while (variable.wires.size() < variable.width) variable.wires.push_back(net_.add_node(Op::wire, supply));
  return variable;
}

Lowering::Variable* Lowering::whole_variable(const ast::Expression& expression) {
  const auto* named = expression.unwrapImplicitConversions().as_if<ast::NamedValueExpression>();
  return named != nullptr && is_signal(named->symbol) ? &variable_for(named->symbol) : nullptr;
}

void Lowering::make_memory(Variable& variable) {
  const ast::ValueSymbol& symbol = *variable.symbol;
  const bool is_net = symbol.kind == ast::SymbolKind::Net && symbol.getInitializer() == nullptr;
  if (symbol.kind != ast::SymbolKind::Variable && !is_net) return;
  if (symbol.getFirstPortBackref() != nullptr || revised_.contains(&symbol)) return;
  const ast::Type* word = &symbol.getType();
  std::vector<slang::ConstantRange> dimensions;
  std::uint64_t depth = 1;
  for (; word->isUnpackedArray() && word->hasFixedRange(); word = word->getArrayElementType()) {
    dimensions.push_back(word->getFixedRange());
    if (dimensions.back().lower() < 0) return;
    depth = dimensions.size() == 1 ? dimensions.back().upper() + 1ULL : depth << address_bits(dimensions.back());
  }
  Style style = style_of(&symbol, "ram_style");
  if (style == Style::automatic) style = style_of(&symbol, "rom_style");
  const bool large = symbol.getType().getBitstreamWidth() > kLargeArrayBits;
  const bool plain = (dimensions.size() > 1 && style == Style::automatic) || style == Style::registers || depth == 1;
  if (dimensions.empty() || word->getBitstreamWidth() == 0 || (plain && !large)) return;
  if (is_net && depth < kLeastWiredRomDepth) return;

  const Remark place = session_.elaboration.remark(symbol.location);
  variable.width = width_of(*word, symbol.location);
  variable.dimensions = dimensions;
  variable.memory = net_.memories.size();
  net_.memories.push_back({std::string(symbol.name),
                           session_.design.origins.intern(std::string(body_->name), place.file, place.line), depth,
                           style});
  net_.memories.back().saves_power = attribute(symbol, "ram_decomp") == "power";
}

void Lowering::reject_memory(Variable& variable, const std::string& reason) {
  const std::uint64_t bits = variable.symbol->getType().getBitstreamWidth();
  if (!revised_.insert(variable.symbol).second || bits < 1024 || net_.memories[variable.memory].depth < 32 ||
      reason.empty())
    return;
  remark(session_.design.findings.hints, variable.symbol->location,
         "'" + std::string(variable.symbol->name) + "' cannot be a RAM, so it takes up to " + std::to_string(bits) +
             " flip-flops: " + reason);
}

void Lowering::gather_steps(const ast::Expression& expression, Access& access) {
  const auto select = [&](const ast::Expression& from, const ast::Expression& index, std::int64_t count,
                          bool from_top) {
    gather_steps(from, access);
    const slang::ConstantRange range = from.type->getFixedRange();
    Step step{evaluate(index), index.type->isSigned()};
    step.is_signed &= step.index.back() != kZero;
    step.index.resize(std::min(kMaxIndexBits, step.is_signed ? signed_width(step.index) : unsigned_width(step.index)));
    step.outer = from.type->getBitstreamWidth();
    const std::int64_t element = step.outer / range.fullWidth(), lowest = from_top ? 1 - count : 0;
    step.scale = range.isDescending() ? element : -element;
    step.bias = element * (range.isDescending() ? lowest - range.lower() : range.upper() - lowest - (count - 1));
    step.width = element * count;
    access.steps.push_back(std::move(step));
  };
  const auto count_in = [](const ast::Expression& each) {
    return static_cast<std::int64_t>(each.type->getFixedRange().fullWidth());
  };

  if (const auto* element = expression.as_if<ast::ElementSelectExpression>();
      element != nullptr && element->value().type->hasFixedRange()) {
    select(element->value(), element->selector(), 1, false);
  } else if (const auto* part = expression.as_if<ast::RangeSelectExpression>();
             part != nullptr && part->value().type->hasFixedRange()) {
    const auto kind = part->getSelectionKind();
    const bool from_top = kind == ast::RangeSelectionKind::Simple ? part->value().type->getFixedRange().isDescending()
                                                                  : kind == ast::RangeSelectionKind::IndexedDown;
    select(part->value(), part->left(), count_in(expression), from_top);
    access.valid &= access.variable == nullptr || access.steps.size() > access.variable->dimensions.size();
  } else if (const auto* member = expression.as_if<ast::MemberAccessExpression>();
             member != nullptr && member->member.kind == ast::SymbolKind::Field) {
    gather_steps(member->value(), access);
    const ast::Type& outer = member->value().type->getCanonicalType();
    Step step{.bias = static_cast<std::int64_t>(member->member.as<ast::FieldSymbol>().bitOffset)};
    step.width = expression.type->getBitstreamWidth();
    step.outer = outer.getBitstreamWidth();
    if (outer.isUnpackedStruct()) step.bias = step.outer - step.bias - step.width;
    access.steps.push_back(step);
  } else if (!ast::ValueExpressionBase::isKind(expression.kind)) {
    access.value = element != nullptr || part != nullptr || member != nullptr ? evaluate_constant(expression)
                                                                              : evaluate(expression);
  } else if (const ast::ValueSymbol& symbol = expression.as<ast::ValueExpressionBase>().symbol; is_signal(symbol)) {
    access.variable = &variable_for(symbol);
  } else {
    const auto [entry, is_new] = parameters_.try_emplace(&symbol);
    if (is_new) {
      const auto* parameter = symbol.as_if<ast::ParameterSymbol>();
      entry->second = parameter != nullptr && parameter->getValue() ? bits_of(parameter->getValue())
                                                                    : evaluate_constant(expression);
    }
    access.value = entry->second;
  }
}

Lowering::Access Lowering::resolve(const ast::Expression& expression) {
  Access access;
  gather_steps(expression, access);
  access.width = expression.type->getBitstreamWidth();
  if (access.variable == nullptr || access.variable->memory == kNone) return access;
  const auto& dimensions = access.variable->dimensions;
  access.valid &= access.steps.size() >= dimensions.size();
  if (!access.valid) {
    reject_memory(*access.variable, "it is used as a whole");
    return access;
  }
  for (std::size_t i = dimensions.size(); i-- > 0;) {
    const Step& step = access.steps[i];
    std::ranges::copy(resized(step.index, address_bits(dimensions[i]), step.is_signed),
                      std::back_inserter(access.address));
  }
  access.steps.erase(access.steps.begin(), access.steps.begin() + dimensions.size());
  return access;
}

Bits Lowering::read(const ast::Expression& expression) {
  Access access = resolve(expression);
  if (!access.valid) return Bits(width_of(*expression.type, expression.sourceRange.start()), kZero);
  if (access.variable != nullptr && access.variable->memory != kNone) {
    access.value = read_memory(*std::exchange(access.variable, nullptr), access.address);
  }
  return read_steps(access, access.steps.size(), 0, access.width);
}

// `width` bits at `offset` of what the first `steps` steps select. Only the bits that are asked for are built.
Bits Lowering::read_steps(const Access& access, std::size_t steps, std::int64_t offset, std::int64_t width) {
  const std::int64_t size = steps > 0                    ? access.steps[steps - 1].width
                            : access.variable != nullptr ? access.variable->width
                                                         : access.value.size();
  const std::int64_t low = std::max<std::int64_t>(offset, 0), high = std::min(offset + width, size);
  Bits bits(width, kUnknown);
  if (steps == 0) {
    for (std::int64_t i = low; i < high; ++i)
      bits[i - offset] = access.variable != nullptr ? read_bit(*access.variable, i) : access.value[i];
    return bits;
  }
  if (low >= high) return bits;
  const Step& step = access.steps[steps - 1];
  const IndexWalk<Step> walk{step};
  const auto pick = [&](const auto& self, std::size_t left, std::int64_t base) -> Bits {
    for (; left > 0 && is_constant(step.index[left - 1]); --left)
      base += step.index[left - 1] == kOne ? walk.weight(left - 1) : 0;
    if (!walk.reaches(base, high - low, left)) return Bits(high - low, kUnknown);
    if (left == 0) return read_steps(access, steps - 1, base, high - low);
    const Bits clear = self(self, left - 1, base);
    return choose(net_, step.index[left - 1], self(self, left - 1, base + walk.weight(left - 1)), clear, Op::select);
  };
  std::ranges::copy(pick(pick, step.index.size(), step.bias + low), bits.begin() + (low - offset));
  return bits;
}

Bit Lowering::read_bit(Variable& variable, std::size_t bit) {
  const Assigned assigned = variable.slots == kNone ? Assigned() : state_.at(variable.slots + bit);
  if (variable.local || assigned.when == kOne) return assigned.value;
  Bit before = variable.wires[bit];
  if (mode_ == Mode::initial && !variable.initial.empty()) before = variable.initial[bit];
  for (const auto& [wire, value] : assumed_) before = before == wire ? value : before;
  return net_.mux(assigned.when, assigned.value, before);
}

Bits Lowering::read_memory(Variable& variable, const Bits& address) {
  const auto fixed = value_of(address);
  Bits word(variable.width);
  if (mode_ == Mode::initial && fixed) {
    for (std::size_t i = 0; i < word.size(); ++i)
      word[i] = net_.memories[variable.memory].contents->at(*fixed, i) ? kOne : kZero;
    return word;
  }
  if (fixed) variable.fixed_reads.insert(*fixed);
  word = net_.add_cell(
      {Cell::Kind::read, address, {}, static_cast<std::uint32_t>(variable.width), kZero, variable.memory});
  for (const PortSlots& port : variable.ports) {
    if (!port.blocking) continue;
    Bits written;
    for (Slot slot = port.address; slot < port.data; ++slot) written.push_back(state_.at(slot).value);
    const Bit same = equal(net_, written, address);
    for (std::size_t i = 0; i < word.size(); ++i) {
      const Assigned assigned = state_.at(port.data + i);
      word[i] = net_.mux(net_.both(same, assigned.when), assigned.value, word[i]);
    }
  }
  return word;
}

void Lowering::write(const ast::Expression& target, const Bits& value, bool blocking) {
  std::span<const ast::Expression* const> parts;
  if (const auto* joined = target.as_if<ast::ConcatenationExpression>()) parts = joined->operands();
  if (const auto* pattern = target.as_if<ast::SimpleAssignmentPatternExpression>()) parts = pattern->elements();
  if (!parts.empty()) {
    const Bits all = resized(value, target.type->getBitstreamWidth());
    auto next = all.begin();
    for (const ast::Expression* part : parts | std::views::reverse) {
      if (const auto* assignment = part->as_if<ast::AssignmentExpression>()) part = &assignment->left();
      if (Variable* variable = whole_variable(*part)) variable->computed = true;
      const auto end = next + std::min<std::ptrdiff_t>(part->type->getBitstreamWidth(), all.end() - next);
      write(*part, Bits(std::exchange(next, end), end), blocking);
    }
    return;
  }
  const Access access = target.kind == ast::ExpressionKind::Streaming ? Access() : resolve(target);
  if (access.variable == nullptr) leave_out(target.sourceRange, "this cannot be assigned to");
  if (access.variable == nullptr || !access.valid) return;
  Variable& variable = *access.variable;
  variable.computed |= !access.steps.empty();
  if (variable.memory != kNone) return write_memory(access, resized(value, access.width), blocking);
  write_steps(access, access.steps.size(), 0, resized(value, access.width), kOne,
              [&](std::size_t bit, Bit each, Bit condition) { write_bit(variable, bit, each, condition, blocking); });
}

void Lowering::write_steps(const Access& access, std::size_t steps, std::int64_t offset, const Bits& value,
                           Bit condition, const std::function<void(std::size_t, Bit, Bit)>& store) {
  const std::int64_t size = steps > 0 ? access.steps[steps - 1].width : access.variable->width;
  const std::int64_t low = std::max<std::int64_t>(offset, 0), high = std::min(offset + std::ssize(value), size);
  if (steps == 0) {
    for (std::int64_t i = low; i < high; ++i) store(i, value[i - offset], condition);
    return;
  }
  if (low >= high) return;
  const Bits inside(value.begin() + (low - offset), value.begin() + (high - offset));
  const Step& step = access.steps[steps - 1];
  const IndexWalk<Step> walk{step};
  if (const auto turned = turn_for(net_, step, inside)) {
    Access coarse{access.variable, {}, {access.steps.begin(), access.steps.begin() + steps}};
    Step& last = coarse.steps.back();
    std::fill_n(last.index.begin(), turned->index_bits, kZero);
    last.bias += low + turned->bias;
    last.width = turned->values.size();
    for (std::size_t i = 0; i < turned->values.size(); ++i)
      write_steps(coarse, steps, i, {turned->values[i]}, net_.both(condition, turned->written[i]), store);
    return;
  }
  // The two halves of the index are decoded apart, so each target needs only one more gate. Bits that only say
  // whether it is in range do not count towards a half.
  std::size_t choosing = 0;
  while (choosing < step.index.size() && std::abs(walk.weight(choosing)) < step.outer) ++choosing;
  const auto spread = [&](const auto& self, std::size_t left, std::int64_t base, std::array<Bit, 2> when) -> void {
    if (when[0] == kZero || when[1] == kZero || !walk.reaches(base, high - low, left)) return;
    if (left == 0) return write_steps(access, steps - 1, base, inside, net_.both(when[0], when[1]), store);
    for (const bool set : {false, true}) {
      std::array<Bit, 2> narrowed = when;
      Bit& half = narrowed[2 * left > choosing ? 1 : 0];
      half = net_.both(half, step.index[left - 1] ^ (set ? 0 : 1));
      self(self, left - 1, base + (set ? walk.weight(left - 1) : 0), narrowed);
    }
  };
  spread(spread, step.index.size(), step.bias + low, {kOne, condition});
}

void Lowering::write_bit(Variable& variable, std::size_t bit, Bit value, Bit condition, bool blocking) {
  if (variable.local) return state_.assign(variable.slots + bit, value, condition);
  if (mode_ == Mode::continuous) return drive(variable, bit, net_.mux(condition, value, kFloating));
  if (variable.slots == kNone) {
    variable.slots = state_.allocate(2 * variable.width);
    by_slot_[variable.slots] = &variable;
  }
  variable.assigned_at = net_.origin;
  const Slot slot = variable.slots + bit + (blocking ? 0 : variable.width);
  const bool holds = value == variable.wires[bit] && condition == kOne && state_.at(variable.slots + bit).when == kZero;
  holds ? state_.set(slot, {}) : state_.assign(slot, value, condition);
}

void Lowering::write_whole(Variable& variable, const Bits& value) {
  if (variable.memory == kNone) {
    const Bits all = resized(value, variable.width);
    for (std::size_t i = 0; i < all.size(); ++i) write_bit(variable, i, all[i], kOne, true);
    return;
  }
  Contents& contents = *net_.memories[variable.memory].contents;
  const slang::ConstantRange range = variable.dimensions[0];
  contents.known = all_constant(value) && variable.dimensions.size() == 1;
  contents.words_given = value.size() / variable.width;
  for (std::size_t i = 0; i < value.size() && contents.known; ++i) {
    const std::int64_t word = i / variable.width;
    contents.set(range.isDescending() ? range.lower() + word : range.upper() - word, i % variable.width,
                 value[i] == kOne);
  }
}

void Lowering::write_memory(const Access& access, const Bits& value, bool blocking) {
  Variable& variable = *access.variable;
  const auto fixed = value_of(access.address);
  const auto note_written = [&] {
    if (std::ranges::count(written_memories_, &variable) == 0) written_memories_.push_back(&variable);
  };
  const bool wires_constant =
      mode_ == Mode::continuous && fixed && all_constant(value) && std::ranges::none_of(value, is_floating) &&
      std::ranges::all_of(access.steps, [](const Step& step) { return all_constant(step.index); });
  if (mode_ == Mode::initial || wires_constant) {
    Contents& contents = *net_.memories[variable.memory].contents;
    contents.known &= fixed && all_constant(value);
    ++contents.words_given;
    if (unsigned_width(value) != 0 && !wires_constant) note_written();
    write_steps(access, access.steps.size(), 0, value, kOne, [&](std::size_t bit, Bit each, Bit) {
      if (fixed && contents.known) contents.set(*fixed, bit, each == kOne);
    });
    return;
  }
  const bool large = variable.symbol->getType().getBitstreamWidth() > kLargeArrayBits;
  if (mode_ != Mode::clocked) return reject_memory(variable, fixed ? "" : "it is written without a clock");
  if (revised_.contains(variable.symbol)) return;
  if (!assumed_.empty() && !large)
    return reject_memory(variable, "it is written in a process with an asynchronous reset");
  if (fixed && !large) return reject_memory(variable, "its words are written one by one, as by a reset");

  // Writes on different paths, or to one address, share a port.
  const auto takes_it = [&](const PortSlots& port) {
    if (state_.at(port.address).when == kZero) return true;
    for (std::size_t i = 0; i < access.address.size(); ++i) {
      if (state_.at(port.address + i).value != access.address[i]) return false;
    }
    return true;
  };
  auto port = std::ranges::find_if(variable.ports, takes_it);
  if (port == variable.ports.end()) {
    if (variable.ports.size() >= (large ? kMostWritesInAProcess : 1))
      return reject_memory(variable, "one process writes several words in a clock");
    const Slot first = state_.allocate(access.address.size() + variable.width);
    port = variable.ports.insert(port, {first, static_cast<Slot>(first + access.address.size())});
  }
  note_written();
  port->blocking |= blocking;
  variable.assigned_at = net_.origin;
  for (std::size_t i = 0; i < access.address.size(); ++i) state_.assign(port->address + i, access.address[i]);
  write_steps(access, access.steps.size(), 0, value, kOne,
              [&](std::size_t bit, Bit each, Bit condition) { state_.assign(port->data + bit, each, condition); });
}

// Several drivers make a tristate bus, on which one that floats counts as zero. Vivado lets a constant one win.
void Lowering::drive(Variable& variable, std::size_t bit, Bit value) {
  const std::uint32_t wire = node_of((variable.pads.empty() ? variable.wires : variable.pads)[bit]);
  const Bit before = net_.nodes[wire].in[0];
  const auto* net = variable.symbol->as_if<ast::NetSymbol>();
  const bool ored =
      net != nullptr && (net->netType.netKind == ast::NetType::WOr || net->netType.netKind == ast::NetType::TriOr);
  Bit driver = before == kFloating ? value : net_.either(before, value);
  if (!ored && (is_binary(value) || is_binary(before))) driver = is_binary(value) ? value : before;
  if (!ored && before != kFloating) shorted_.insert(shorted_.end(), {{before, value}, {value, before}});
  net_.nodes[wire].in[0] = driver;
}

bool Lowering::is_driven(const Variable& variable, std::size_t bit) const {
  return net_.node(variable.wires[bit]).in[0] != kFloating || !variable.initial.empty();
}

}  // namespace starling::estimate
