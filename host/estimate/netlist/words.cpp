#include "host/estimate/netlist/words.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/estimate/shapes.hpp"

namespace starling::estimate {
namespace {

Bits part_of(const Bits& bits, std::size_t from, std::size_t to) { return {bits.begin() + from, bits.begin() + to}; }

Bits shifted_up(Bits bits, std::size_t places) {
  const std::size_t width = bits.size();
  bits.insert(bits.begin(), std::min(places, width), kZero);
  return resized(std::move(bits), width);
}

std::optional<std::size_t> exact_log2(const Bits& bits) {
  if (!all_constant(bits) || std::ranges::count(bits, kOne) != 1) return std::nullopt;
  return std::ranges::find(bits, kOne) - bits.begin();
}

Bits negated_if(Netlist& net, Bit condition, const Bits& value) {
  if (condition == kZero) return value;
  return choose(net, condition, add(net, inverted(value), Bits(value.size(), kZero), kOne), value, Op::select);
}

bool follows_dsp(const Netlist& net, const Bits& word) {
  const auto variable = std::ranges::find_if_not(word, is_constant);
  if (variable == word.end() || net.node(*variable).op != Op::result) return false;
  const Cell& cell = net.cells[net.node(*variable).in[0]];
  const bool is_whole = node_of(*variable) == cell.first;
  return is_whole && (cell.takes_dsps() || (cell.kind == Cell::Kind::add && cell.style == Style::inferred));
}

bool suits_dsp(const Bits& a, const Bits& b, const AsWritten& written, std::size_t result) {
  const auto sign = [](const Bits& operand) { return operand.back() == kZero ? 1 : 0; };
  return prefers_dsp(written.a - sign(a), written.b - sign(b), result);
}

Bits long_division(Netlist& net, Cell::Kind kind, const Bits& a, const Bits& b) {
  const Bits divisor = resized(b, b.size() + 1);
  Bits quotient(a.size()), rest(divisor.size(), kZero);
  for (std::size_t i = a.size(); i-- > 0;) {
    rest = shifted_up(rest, 1);
    rest[0] = a[i];
    quotient[i] = invert(ripple_less(net, rest, divisor));
    if (quotient[i] == kOne) rest = ripple_add(net, rest, inverted(divisor), kOne);
  }
  return kind == Cell::Kind::divide ? quotient : resized(rest, a.size());
}

Bits divide_unsigned(Netlist& net, Cell::Kind kind, const Bits& a, const Bits& b, AsWritten written = {}) {
  const bool quotient = kind == Cell::Kind::divide;
  const std::size_t width = a.size(), a_width = unsigned_width(a), b_width = unsigned_width(b);
  const auto x = value_of(a), y = value_of(b);
  if (y == 0) return Bits(width, kUnknown);
  if (x && y) return constant_bits(quotient ? *x / *y : *x % *y, width);
  if (all_constant(a) && all_constant(b)) return long_division(net, kind, a, b);
  if (const auto places = exact_log2(b)) {
    return resized(quotient ? part_of(a, *places, width) : part_of(a, 0, *places), width);
  }
  if (a_width == 0 || (all_constant(b) && a_width < b_width)) return quotient ? Bits(width, kZero) : a;
  // The divisor's factors of two are only wiring.
  if (all_constant(b) && b[0] == kZero) {
    Bits result = divide_unsigned(net, kind, resized(part_of(a, 1, width), width), resized(part_of(b, 1, width), width),
                                  {.a = std::max(written.a, 1U) - 1, .b = written.b, .zeros = written.zeros + 1});
    if (!quotient) result.insert(result.begin(), a[0]);
    return resized(result, width);
  }
  const std::size_t quotient_width = all_constant(b) ? a_width - b_width + 1 : a_width;
  const std::uint32_t result_width = quotient ? quotient_width : std::min(a_width, b_width);
  Cell cell{kind, resized(a, a_width), resized(b, b_width), result_width};
  cell.written = written;
  if (!all_constant(b)) cell.written.b = std::max<std::uint32_t>(written.b, b_width);
  return resized(net.add_cell(std::move(cell)), width);
}

}  // namespace

Bits constant_bits(std::uint64_t value, std::size_t width) {
  Bits bits(width, kZero);
  for (std::size_t i = 0; i < std::min<std::size_t>(width, 64); ++i) bits[i] = value >> i & 1;
  return bits;
}

std::optional<std::uint64_t> value_of(const Bits& bits) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bits.size(); ++i) {
    if (!is_constant(bits[i]) || (bits[i] == kOne && i >= 64)) return std::nullopt;
    if (bits[i] == kOne) value |= std::uint64_t{1} << i;
  }
  return value;
}

bool all_constant(const Bits& bits) { return std::ranges::all_of(bits, is_constant); }

Bits resized(Bits bits, std::size_t width, bool is_signed) {
  const Bit fill = is_signed && !bits.empty() ? bits.back() : kZero;
  bits.resize(width, fill);
  return bits;
}

Bits inverted(Bits bits) {
  for (Bit& bit : bits) bit = invert(bit);
  return bits;
}

Bits variables_of(const Bits& bits) {
  Bits variables;
  for (const Bit bit : bits) {
    if (!is_constant(bit)) variables.push_back(bit & ~1U);
  }
  std::ranges::sort(variables);
  variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
  return variables;
}

std::size_t unsigned_width(const Bits& bits) {
  std::size_t width = bits.size();
  while (width > 0 && bits[width - 1] == kZero) --width;
  return width;
}

std::size_t signed_width(const Bits& bits) {
  std::size_t width = bits.size();
  while (width > 1 && bits[width - 1] == bits[width - 2]) --width;
  return width;
}

// Threes make decoders that comparisons share, sixes fill a LUT, and a chain of those maps to the fewest LUTs.
Bit all_of(Netlist& net, Bits bits) {
  std::erase(bits, kOne);
  bits.resize((bits.size() + 5) / 6 * 6, kOne);
  const auto three = [&](std::size_t i) { return net.both(net.both(bits[i], bits[i + 1]), bits[i + 2]); };
  Bit all = kOne;
  for (std::size_t i = 0; i < bits.size(); i += 6) {
    const Bit low = three(i);
    all = net.both(all, net.both(low, three(i + 3)));
  }
  return all;
}

Bit any_of(Netlist& net, const Bits& bits) { return invert(all_of(net, inverted(bits))); }

Bit parity_of(Netlist& net, const Bits& bits) {
  Bit parity = kZero;
  for (const Bit bit : bits) parity = net.differ(parity, bit);
  return parity;
}

Bits choose(Netlist& net, Bit condition, Bits then, const Bits& otherwise, Op op) {
  for (std::size_t i = 0; i < then.size(); ++i) then[i] = net.mux(condition, then[i], otherwise[i], op);
  return then;
}

Bit look_up(Netlist& net, std::span<const Bit> index, std::span<const Bit> leaves, Op op) {
  if (index.empty()) return leaves[0];
  const auto lower = index.first(index.size() - 1);
  const Bit low = look_up(net, lower, leaves.first(leaves.size() / 2), op);
  return net.mux(index.back(), look_up(net, lower, leaves.last(leaves.size() / 2), op), low, op);
}

std::pair<Bit, Bit> split_hold(Netlist& net, Bit d, Bit q, int& budget) {
  if (d == q) return {kZero, kUnknown};
  if (node_of(d) < node_of(q) || net.node(d).op != Op::branch || --budget < 0) return {kOne, d};
  const auto [condition, then, otherwise] = net.arms(d);
  const auto [then_enable, then_value] = split_hold(net, then, q, budget);
  const auto [else_enable, else_value] = split_hold(net, otherwise, q, budget);
  if (then_enable == kOne && else_enable == kOne) return {kOne, d};
  const Bit enable = net.mux(condition, then_enable, else_enable);
  return {enable, net.mux(condition, then_value, else_value)};
}

bool is_contradiction(const Netlist& net, Bit condition) {
  constexpr std::size_t kMaxFacts = 48;
  Bits facts{condition};
  for (std::size_t i = 0; i < std::min(facts.size(), kMaxFacts); ++i) {
    const Node& node = net.node(facts[i]);
    if (node.op == Op::both && !is_inverted(facts[i])) {
      facts.insert(facts.end(), {node.in[0], node.in[1]});
    } else if (node.is_mux()) {
      const auto [selector, then, otherwise] = net.arms(facts[i]);
      if (otherwise == kZero) facts.insert(facts.end(), {selector, then});
      if (then == kZero) facts.insert(facts.end(), {invert(selector), otherwise});
    }
  }
  const auto follows = [&](const auto& self, Bit bit, int depth) -> bool {
    if (std::ranges::find(facts, bit) != facts.end()) return true;
    const Node& node = net.node(bit);
    return depth > 0 && node.op == Op::both && !is_inverted(bit) && self(self, node.in[0], depth - 1) &&
           self(self, node.in[1], depth - 1);
  };
  constexpr int kMaxDepth = 6;
  return std::ranges::any_of(facts, [&](Bit fact) { return follows(follows, invert(fact), kMaxDepth); });
}

Bit equal(Netlist& net, const Bits& a, const Bits& b) {
  Bits same(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) same[i] = invert(net.differ(a[i], b[i]));
  return all_of(net, std::move(same));
}

Bit ripple_less(Netlist& net, const Bits& a, const Bits& b) {
  Bit result = kZero;
  for (std::size_t i = 0, end = 0; i < a.size(); i = end) {
    const Bit below = net.both(invert(a[i]), b[i]), not_above = net.either(invert(a[i]), b[i]);
    end = i + 1;
    if (below != kZero && not_above != kOne) {
      result = net.either(below, net.both(not_above, result));
      continue;
    }
    // A run of equal bits in a constant is one wide gate. Built from the top, comparisons of one word share it.
    const Bit flip = below == kZero ? 0 : 1;
    Bits run = {flip == 0 ? not_above : invert(below)};
    for (; end < a.size() && (a[end] == (kOne ^ flip) || b[end] == (kZero ^ flip)); ++end)
      run.push_back(net.either(invert(a[end]) ^ flip, b[end] ^ flip));
    std::ranges::reverse(run);
    result = net.both(all_of(net, std::move(run)), result ^ flip) ^ flip;
  }
  return result;
}

Bit less(Netlist& net, Bits a, Bits b, bool is_signed) {
  if (is_signed) {
    const std::size_t width = std::max(signed_width(a), signed_width(b));
    for (Bits* operand : {&a, &b}) {
      operand->resize(width);
      operand->back() = invert(operand->back());
    }
  }
  Bits left, right;
  for (std::size_t i = 0; i < a.size(); ++i) {
    // At the bottom, a position that cannot be less decides nothing.
    if (a[i] == b[i] || (left.empty() && (a[i] == kOne || b[i] == kZero))) continue;
    if (!left.empty() && left.back() == a[i] && right.back() == b[i]) continue;
    left.push_back(a[i]);
    right.push_back(b[i]);
  }
  if (left.size() <= 1) return ripple_less(net, left, right);
  if (is_constant(left.back()) && is_constant(right.back())) return right.back() == kOne ? kOne : kZero;
  return net.add_cell({Cell::Kind::less, left, right, 1})[0];
}

Bits ripple_add(Netlist& net, const Bits& a, const Bits& b, Bit carry) {
  Bits sum(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Bit odd = net.differ(a[i], b[i]);
    sum[i] = net.differ(odd, carry);
    const Bit generated = net.both(a[i], b[i]);
    carry =
        net.either(generated, net.both(is_constant(a[i]) || is_constant(b[i]) ? net.either(a[i], b[i]) : odd, carry));
  }
  return sum;
}

Bits add(Netlist& net, const Bits& a, const Bits& b, Bit carry, Style style) {
  // Where two of a position's three inputs are equal, the carry is that value and the sum is the third.
  // A sum keeps those positions while it may still be shared or go into a DSP slice, so that its terms can be seen.
  if (style == Style::automatic && (follows_dsp(net, a) || follows_dsp(net, b))) style = Style::inferred;
  const bool keeps_terms =
      (style == Style::inferred || !net.trims_adders) && unsigned_width(a) != 0 && unsigned_width(b) != 0;
  Bits sum;
  std::size_t low = 0;
  for (; low < a.size() && (!keeps_terms || (is_constant(a[low]) && is_constant(b[low]))); ++low) {
    if (a[low] == b[low]) {
      sum.push_back(std::exchange(carry, a[low]));
    } else if (a[low] == carry || b[low] == carry) {
      sum.push_back(a[low] == carry ? b[low] : a[low]);
    } else {
      break;
    }
  }
  if (low == a.size()) return sum;
  const bool natural = a.back() == kZero && b.back() == kZero;
  const std::size_t needed =
      natural ? std::max(unsigned_width(a), unsigned_width(b)) : std::max(signed_width(a), signed_width(b));
  const std::size_t high = std::min(a.size(), std::max(needed, low) + 1);
  Bits left = part_of(a, low, high), right = part_of(b, low, high);
  if (left < right) std::swap(left, right);
  const bool trivial = left.size() == 1 || (all_constant(left) && all_constant(right) && is_constant(carry));
  const std::uint32_t width = left.size();
  for (const Bit bit : trivial ? ripple_add(net, left, right, carry)
                               : net.add_cell({Cell::Kind::add, left, right, width, carry, 0, style})) {
    sum.push_back(bit);
  }
  return resized(std::move(sum), a.size(), !natural);
}

Bits multiply(Netlist& net, Bits a, Bits b, bool is_signed, Style style, AsWritten written) {
  const std::size_t width = a.size();
  if (const auto x = value_of(a), y = value_of(b); x && y && width <= 64) return constant_bits(*x * *y, width);
  if (all_constant(a) || (!all_constant(b) && a < b)) {
    std::swap(a, b);
    std::swap(written.a, written.b);
  }
  if (unsigned_width(b) == 0) return b;
  if (const auto places = exact_log2(b)) return shifted_up(a, *places);
  if (all_constant(a)) {
    Bits product(width, kZero);
    for (std::size_t i = 0; i < width; ++i) product = b[i] == kOne ? add(net, product, shifted_up(a, i)) : product;
    return product;
  }
  if (unsigned_width(a) == 1) return choose(net, a[0], b, Bits(width, kZero), Op::select);
  if (unsigned_width(b) == 1) return choose(net, b[0], a, Bits(width, kZero), Op::select);
  // In an unsigned product, -1 is a constant of all ones.
  if (!is_signed && all_constant(b) && b.back() == kOne && written.b == 0) written.b = width;
  if (const auto places = exact_log2(all_constant(b) ? add(net, inverted(b), Bits(width, kZero), kOne) : b);
      places && is_signed) {
    return negated_if(net, kOne, shifted_up(a, *places));
  }
  const bool natural = a.back() == kZero && b.back() == kZero;
  for (Bits* operand : {&a, &b}) {
    if (is_signed || is_constant(operand->back())) operand->resize(signed_width(*operand));
  }
  const std::uint32_t needed = std::min(width, a.size() + b.size() - (natural ? 2 : 0));
  written = {std::max<std::uint32_t>(written.a, a.size()), std::max<std::uint32_t>(written.b, b.size()), written.zeros};
  if (style == Style::automatic && suits_dsp(a, b, written, needed)) style = Style::inferred;

  Bits product;
  for (Bits* operand : {&a, &b}) {
    for (; operand->front() == kZero; operand->erase(operand->begin())) product.push_back(kZero);
  }
  if (product.size() >= needed) return Bits(width, kZero);
  written.zeros += product.size();
  const std::uint32_t computed = needed - product.size();
  for (const Bit bit : net.add_cell({Cell::Kind::multiply, a, b, computed, kZero, 0, style, is_signed, written}))
    product.push_back(bit);
  return resized(std::move(product), width, !natural);
}

void resize_product(const Netlist& net, Cell& product) {
  const auto narrowed = [&](Bits operand, std::uint32_t& written) {
    // Wires may form a loop.
    constexpr int kMostWires = 8;
    for (Bit& bit : operand) {
      for (int step = 0; step < kMostWires && net.node(bit).op == Op::wire; ++step)
        bit = net.node(bit).in[0] ^ (bit & 1);
    }
    if (product.was_signed || is_constant(operand.back())) {
      written -= operand.size() - signed_width(operand);
      operand.resize(signed_width(operand));
    }
    return operand;
  };
  const Bits a = narrowed(product.a, product.written.a), b = narrowed(product.b, product.written.b);
  if (product.style == Style::inferred && !suits_dsp(a, b, product.written, product.width + product.written.zeros))
    product.style = Style::automatic;
}

Bits divide(Netlist& net, Cell::Kind kind, const Bits& a, const Bits& b, bool is_signed) {
  if (!is_signed) return divide_unsigned(net, kind, a, b);
  const auto magnitude = [&](const Bits& value) {
    return resized(negated_if(net, value.back(), resized(value, signed_width(value))), value.size());
  };
  const Bits dividend = magnitude(a);
  const Bits result = divide_unsigned(net, kind, dividend, magnitude(b));
  return negated_if(net, kind == Cell::Kind::divide ? net.differ(a.back(), b.back()) : a.back(), result);
}

Bits shift_right(Netlist& net, Bits value, const Bits& amount, Bit fill) {
  const std::size_t width = value.size();
  const std::size_t stages = std::min<std::size_t>(amount.size(), std::bit_width(width - 1));
  for (std::size_t stage = stages; stage-- > 0;) {
    const std::size_t step = std::size_t{1} << stage;
    for (std::size_t i = 0; i < width && amount[stage] != kZero; ++i) {
      value[i] = net.mux(amount[stage], i + step < width ? value[i + step] : fill, value[i], Op::select);
    }
  }
  return choose(net, any_of(net, part_of(amount, stages, amount.size())), Bits(width, fill), value, Op::select);
}

Bits shift_left(Netlist& net, Bits value, const Bits& amount) {
  std::ranges::reverse(value);
  value = shift_right(net, std::move(value), amount, kZero);
  std::ranges::reverse(value);
  return value;
}

Bits apply(Netlist& net, const Cell& cell, const Bits& a, const Bits& b, Bit carry, std::size_t width) {
  switch (cell.kind) {
    case Cell::Kind::add:
      return add(net, resized(a, width), resized(b, width), carry, cell.style);
    case Cell::Kind::multiply:
      return multiply(net, resized(a, width, true), resized(b, width, true), cell.was_signed, cell.style, cell.written);
    case Cell::Kind::less:
      return {less(net, a, b, false)};
    default:
      const std::size_t common = std::max(a.size(), b.size());
      return resized(divide_unsigned(net, cell.kind, resized(a, common), resized(b, common), cell.written), width);
  }
}

}  // namespace starling::estimate
