// Arithmetic in the fabric: carry chains, dividers and multipliers.
#include <algorithm>
#include <bit>

#include "host/estimate/model/fabric.hpp"
#include "host/estimate/netlist/words.hpp"
#include "host/estimate/shapes.hpp"

namespace starling::estimate {
namespace {

constexpr std::size_t kMostSumTerms = 16;
// LUTs for each bit, from Vivado's results for designs that hold little else.
constexpr double kLutsForThreeTerms = 1.25;
constexpr double kLutsPerFurtherTerm = 0.85;
constexpr double kLutsPerProductBit = 0.55;
constexpr double kLutsPerCorrectionBit = 0.75;

/// The terms that a constant takes when it is written with both additions and subtractions.
std::uint32_t signed_digits(const Bits& constant) {
  std::uint32_t digits = 0;
  bool carry = false;
  for (std::size_t i = 0; i < constant.size(); ++i) {
    if ((constant[i] == kOne) == carry) continue;
    ++digits;
    carry = constant[std::min(i + 1, constant.size() - 1)] == kOne;
  }
  return digits;
}

Cells fabric_multiplier(const Cell& cell) {
  const std::uint32_t columns = variables_of(cell.a).size();
  // A square has each partial product twice.
  if (!all_constant(cell.b))
    return lut_multiplier(columns, variables_of(cell.b).size(), cell.width) * (cell.a == cell.b ? 0.5 : 1);
  // One carry chain sums three terms.
  const double luts = divide_up(2 * (std::max(signed_digits(cell.b), 1U) - 1), 3) * std::min(columns, cell.width);
  return {.fixed_luts = luts, .carry4 = 1.0 * divide_up(luts, 4)};
}

/// The ones of 2^bits / divisor, by position.
std::vector<std::size_t> reciprocal_ones(std::uint64_t divisor, std::size_t bits) {
  std::vector<std::size_t> ones;
  for (std::uint64_t rest = 1; bits-- > 0;) {
    const bool one = rest >= divisor - rest;
    if (one) ones.push_back(bits);
    rest = one ? rest - (divisor - rest) : 2 * rest;
  }
  return ones;
}

/// Multiplies by the reciprocal, multiplies back, and corrects by one. A remainder needs few bits of the quotient.
double constant_divider_luts(const Cell& cell, std::size_t dividend, std::uint64_t divisor) {
  const std::size_t divisor_bits = cell.b.size() + cell.written.zeros;
  const std::size_t quotient = dividend + 1 - std::min(dividend, divisor_bits);
  const std::size_t needed = cell.kind == Cell::Kind::divide ? quotient : std::min(quotient, cell.b.size() + 1);
  double products = 0;
  for (const std::size_t one : reciprocal_ones(divisor, dividend - cell.written.zeros))
    products += std::min(dividend, dividend + needed - one);
  const double back = (std::popcount(divisor) - 1.0) * needed;
  const double correction = cell.kind == Cell::Kind::divide ? dividend / 2.0 + cell.width : 2.0 * divisor_bits;
  return kLutsPerProductBit * (products + back) + kLutsPerCorrectionBit * correction;
}

Cells divider(const Cell& cell) {
  const std::size_t dividend = std::max<std::size_t>(cell.written.a, cell.a.size()) + cell.written.zeros;
  // By a signal, even one that turns out to be constant, a subtractor for each bit of the dividend.
  const std::size_t divisor = std::max<std::size_t>(cell.b.size(), cell.written.b);
  double luts = dividend * (std::min(divisor, dividend) + 1.0);
  if (const auto constant = value_of(cell.b); constant && cell.written.b == 0)
    luts = constant_divider_luts(cell, dividend, *constant);
  return {.fixed_luts = luts, .carry4 = 1.0 * divide_up(luts, 5)};
}

}  // namespace

const Cell* Fabric::adder_after(const Bits& word) const {
  // Where the other term has zeros at the bottom, the word's low bits pass the adder by.
  std::optional<Bit> user;
  for (std::size_t i = word.size() / 2; i < word.size(); ++i) {
    if (is_constant(word[i]) || !is_used(word[i])) continue;
    if (!sole_user(word[i]) || (user && user != sole_user(word[i]))) return nullptr;
    user = sole_user(word[i]);
  }
  if (!user || net_.node(*user).op != Op::result || is_claimed(*user)) return nullptr;
  const Cell& cell = net_.cells[net_.node(*user).in[0]];
  return cell.kind == Cell::Kind::add ? &cell : nullptr;
}

bool Fabric::comes_from(Bit bit, const Cell& cell) const {
  return net_.node(bit).op == Op::result && &net_.cells[net_.node(bit).in[0]] == &cell;
}

const Cell* Fabric::adder_before(const Bits& word) const {
  for (const Bit bit : {word[word.size() / 2], word[0]}) {
    if (net_.node(bit).op != Op::result || is_claimed(bit) || !sole_user(bit)) continue;
    const Cell& cell = net_.cells[net_.node(bit).in[0]];
    if (cell.kind != Cell::Kind::add) continue;
    const auto goes_along = [&](Bit result) { return !is_used(result) || sole_user(result) == sole_user(bit); };
    const auto is_its = [&](Bit each) { return comes_from(each, cell); };
    const bool tops_word = std::all_of(std::ranges::find_if(word, is_its), word.end(),
                                       [&](Bit each) { return is_constant(each) || is_its(each); });
    return tops_word && std::ranges::all_of(cell.results(), goes_along) ? &cell : nullptr;
  }
  return nullptr;
}

const Cell* Fabric::adder_within(const Cell& outer, const Bits& operand) const {
  const Cell* inner = adder_before(operand);
  const Bits& other = &operand == &outer.a ? outer.b : outer.a;
  return inner != nullptr && std::ranges::none_of(other, [&](Bit bit) { return comes_from(bit, *inner); }) ? inner
                                                                                                           : nullptr;
}

// Each term past the second takes about a LUT a bit, with both of its outputs, and three terms share a carry chain.
bool Fabric::build_wide_sum(const Cell& root) {
  std::vector<const Cell*> adders{&root};
  Bits inputs;
  for (std::size_t i = 0; i < adders.size(); ++i) {
    inputs.push_back(adders[i]->carry);
    for (const Bits* operand : {&adders[i]->a, &adders[i]->b}) {
      const Cell* inner = adder_within(*adders[i], *operand);
      if (inner != nullptr && adders.size() < kMostSumTerms) adders.push_back(inner);
    }
  }
  const auto terms_at = [&](const auto& self, Bit bit) -> std::size_t {
    if (is_constant(bit)) return 0;
    const Cell* cell = net_.node(bit).op == Op::result ? &net_.cells[net_.node(bit).in[0]] : nullptr;
    if (std::ranges::count(adders, cell) == 0) return 1;
    return self(self, cell->a[node_of(bit) - cell->first]) + self(self, cell->b[node_of(bit) - cell->first]);
  };
  double luts = 0;
  std::size_t wide_columns = 0, most = 0;
  for (const Bit result : root.results()) {
    const std::size_t terms = terms_at(terms_at, result);
    if (terms >= 2) luts += terms == 2 ? 1 : kLutsForThreeTerms + kLutsPerFurtherTerm * (terms - 3);
    wide_columns += terms > 2 ? 1 : 0;
    most = std::max(most, terms);
  }
  // A third term of one bit is only a carry.
  if (wide_columns <= 1) return false;
  cells_of(bit_of(root.first)) +=
      {.fixed_luts = luts, .carry4 = 1.0 * divide_up(root.width, 4) * static_cast<std::uint32_t>(most / 3)};
  for (const Cell* adder : adders) cell_built_[adder - net_.cells.data()] = true;
  for (const Cell* adder : adders) {
    for (const Bits* operand : {&adder->a, &adder->b}) std::ranges::copy(*operand, std::back_inserter(inputs));
  }
  for (const Bit bit : inputs) need(bit & ~1U);
  return true;
}

void Fabric::build_adder(const Cell& cell) {
  Cells& cells = by_origin_[net_.nodes[cell.first].origin];
  need(cell.carry);
  if (cell.style == Style::block) {
    cells.dsps += divide_up(cell.width, kDspSumBits);
    need(cell.a);
    need(cell.b);
    return;
  }
  if (build_wide_sum(cell)) return;
  cells.carry4 += divide_up(cell.width, 4);
  for (std::size_t i = 0; i < cell.width; ++i) {
    const Bit propagate = net_.differ(cell.a[i], cell.b[i]);
    // Where the operands are one net, the chain takes it as the carry.
    need(is_constant(propagate) ? cell.a[i] & ~1U : propagate);
    chain_inputs_.push_back(propagate);
  }
}

void Fabric::build_cell(const Cell& cell) {
  if (cell.kind == Cell::Kind::add) return build_adder(cell);
  Cells& cells = by_origin_[net_.nodes[cell.first].origin];
  if (cell.kind == Cell::Kind::less) {
    cells += {.fixed_luts = 1.0 * divide_up(cell.a.size(), 2), .carry4 = 1.0 * divide_up(cell.a.size(), 8)};
  } else {
    cells += cell.kind == Cell::Kind::multiply ? fabric_multiplier(cell) : divider(cell);
  }
  for (const Bits* operand : {&cell.a, &cell.b}) {
    for (const Bit bit : *operand) need(bit & ~1U);
  }
}

}  // namespace starling::estimate
