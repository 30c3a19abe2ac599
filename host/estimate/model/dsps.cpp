// Products in DSP slices, with the sums and the registers that fold into them.
#include <algorithm>

#include "host/estimate/model/fabric.hpp"
#include "host/estimate/netlist/words.hpp"
#include "host/estimate/shapes.hpp"

namespace starling::estimate {

/// A tree of adders, which Vivado regroups as it likes.
struct Fabric::Sum {
  struct Product {
    const Cell* cell = nullptr;
    Bits word;               ///< As the sum reads it: the results, or the register behind them.
    bool exclusive = false;  ///< Nothing else reads it.
  };

  [[nodiscard]] std::size_t other_terms() const { return signals.size() + (constant ? 1 : 0); }

  std::vector<const Cell*> adders;  ///< The root first.
  std::vector<Product> products;    ///< Those that fit one slice.
  std::vector<Bits> signals;
  Bits pins;  ///< The low bits that pass an adder by.
  bool constant = false;
  bool subtracts = false;  ///< One of the signals.
};

/// Slices that are built together.
struct Fabric::Slices {
  std::vector<const Cell*> products;
  std::vector<Bits> addends;
  Bits pins;
  Bits outputs;  ///< All the nets that they stand for.
  Cells cells;
};

namespace {

constexpr std::size_t kDspPreAdderBits = 25;

/// Vivado tiles a product by its widths as written. Later it drops the slices that get only zeros, but not those that
/// get only copies of a sign.
Cells slices_for(const Netlist& net, const Cell& cell) {
  const auto width = [&](const Bits& operand, std::uint32_t written) -> std::uint32_t {
    const Flop* sign = net.flop_at(operand.back());
    const std::uint32_t declared = sign != nullptr ? net.registers[sign->owner].width : 0;
    return std::max<std::size_t>(operand.size(), std::min(written, declared));
  };
  const ProductShape shape{width(cell.a, cell.written.a), width(cell.b, cell.written.b), cell.width};
  if (cell.written.zeros > 0) return dsp_multiplier(shape);
  return dsp_multiplier(shape, {std::max(shape.a, cell.written.a), std::max(shape.b, cell.written.b), cell.width});
}

bool is_negated(const Bits& word) {
  const auto variable = std::ranges::find_if_not(word, is_constant);
  return variable != word.end() && is_inverted(*variable);
}

Bits without_inversions(Bits word) {
  for (Bit& bit : word) bit &= ~1U;
  return word;
}

bool overlap(const Bits& a, const Bits& b) {
  const Bits variables = variables_of(a);
  return std::ranges::any_of(b, [&](Bit bit) { return std::ranges::binary_search(variables, bit & ~1U); });
}

}  // namespace

void Fabric::claim_dsps() {
  // The root of a sum comes after its other adders.
  for (auto cell = net_.cells.rbegin(); cell != net_.cells.rend(); ++cell) {
    if (cell->kind == Cell::Kind::add) claim_sum(*cell);
  }
  for (const Cell& cell : net_.cells) {
    if (!cell.takes_dsps() || folded_.contains(&cell)) continue;
    Slices slices{.products = {&cell}, .cells = slices_for(net_, cell)};
    claim_slices(std::move(slices), cell.results(), 2);
  }
}

const Cell* Fabric::product_at(const Bits& word) const {
  const auto variable = std::ranges::find_if_not(word, is_constant);
  if (variable == word.end()) return nullptr;
  const auto source_of = [&](Bit bit) {
    const Flop* flop = net_.flop_at(bit & ~1U);
    return flop != nullptr ? flop->d : bit;
  };
  const Node& node = net_.node(source_of(*variable));
  if (node.op != Op::result) return nullptr;
  const Cell& cell = net_.cells[node.in[0]];
  // A slice adds to its whole product, not to one that has lost its low bits or is joined to something else.
  const auto is_its = [&](Bit bit) { return is_constant(bit) || comes_from(source_of(bit), cell); };
  const bool whole = &node == &net_.nodes[cell.first] && std::ranges::all_of(word, is_its);
  return cell.kind == Cell::Kind::multiply && whole && slices_for(net_, cell).dsps == 1 ? &cell : nullptr;
}

void Fabric::add_bits_beside(const Cell& adder, const Bits& word, Bits& pins) const {
  std::ranges::copy_if(without_inversions(word), std::back_inserter(pins),
                       [&](Bit bit) { return !comes_from(bit, adder); });
}

void Fabric::gather_terms(const Cell& adder, Sum& sum) const {
  sum.adders.push_back(&adder);
  for (const auto& [operand, other] : {std::pair{&adder.a, &adder.b}, std::pair{&adder.b, &adder.a}}) {
    if (all_constant(*operand)) {
      // A constant 1 is only a carry.
      sum.constant |= value_of(*operand).value_or(2) > 1;
      continue;
    }
    if (const Cell* product = product_at(*operand)) {
      const bool registered = net_.flop_at(*std::ranges::find_if_not(*operand, is_constant) & ~1U) != nullptr;
      if (const auto word = registered ? register_after(product->results()) : product->results()) {
        sum.products.push_back({product, *word, adder_after(*word) == &adder && !overlap(*word, *other)});
        continue;
      }
    }
    // Nothing is regrouped across the subtraction of a signal.
    const bool subtracts = is_negated(*operand) || (is_negated(*other) && product_at(*other) == nullptr);
    const Cell* inner = subtracts ? nullptr : adder_within(adder, *operand);
    if (inner != nullptr && is_used(bit_of(inner->first))) {
      add_bits_beside(*inner, *operand, sum.pins);
      gather_terms(*inner, sum);
    } else {
      sum.signals.push_back(without_inversions(*operand));
      sum.subtracts |= is_negated(*operand);
    }
  }
}

void Fabric::claim_sum(const Cell& root) {
  if (root.width > kDspSumBits || folded_.contains(&root)) return;
  Sum sum;
  gather_terms(root, sum);
  if (std::ranges::none_of(sum.products, &Cell::takes_dsps, &Sum::Product::cell)) {
    // Each part of a long sum would otherwise be gathered again.
    folded_.insert(sum.adders.begin(), sum.adders.end());
    return;
  }
  // The second slice, which takes two more terms, subtracts neither. The first then takes its neighbour alone.
  if (sum.subtracts && sum.other_terms() > 1) {
    for (const Cell* adder : sum.adders) {
      if (product_at(adder->a) == nullptr && product_at(adder->b) == nullptr) folded_.insert(adder);
    }
    if (folded_.contains(&root)) return;
    const Bits& other = product_at(root.a) != nullptr ? root.b : root.a;
    const Cell* product = product_at(&other == &root.a ? root.b : root.a);
    std::erase_if(sum.products, [&](const Sum::Product& each) { return each.cell != product; });
    if (sum.products.empty() || !product->takes_dsps()) return;
    sum = {{&root}, sum.products, {without_inversions(other)}};
  }

  Slices slices{.addends = sum.signals, .pins = sum.pins};
  std::vector<const Sum::Product*> shared;
  for (const Sum::Product& product : sum.products) {
    if (!product.exclusive) {
      shared.push_back(&product);
      continue;
    }
    slices.products.push_back(product.cell);
    std::ranges::copy(product.word, std::back_inserter(slices.outputs));
    std::ranges::copy(controls_of(product.word), std::back_inserter(slices.pins));
  }
  std::size_t terms = slices.addends.size() + (sum.constant ? 1 : 0) + shared.size();
  std::ranges::sort(shared, {},
                    [](const Sum::Product* each) { return std::pair(each->cell->takes_dsps(), each->cell); });
  folded_.insert(slices.products.begin(), slices.products.end());
  if (slices.products.empty()) {
    // A sum of two computes a shared product again. One of three takes its cascade output, if that is free.
    if (terms == 2) {
      slices.products.push_back(shared.back()->cell);
      shared.pop_back();
    } else if (terms != 3 || shared.size() > 1 || !cascaded_.insert(shared.back()->cell).second) {
      folded_.insert(sum.adders.begin(), sum.adders.end());
      return;
    }
    --terms;
  }
  for (const Sum::Product* product : shared) slices.addends.push_back(product->word);

  const bool second_slice = terms > 1 && slices.products.size() <= 1;
  const std::size_t room = second_slice ? 2 : 1, left_over = std::max(terms, room) - room;
  slices.cells = {.fixed_luts = 1.0 * left_over * root.width,
                  .carry4 = 1.0 * left_over * divide_up(root.width, 4),
                  .dsps = 1.0 * slices.products.size() + (second_slice ? 1 : 0)};
  for (const Cell* adder : sum.adders) {
    folded_.insert(adder);
    slices.pins.push_back(adder->carry);
    std::ranges::copy(adder->results(), std::back_inserter(slices.outputs));
  }
  claim_slices(std::move(slices), root.results(), left_over == 0 ? 1 : 0);
}

void Fabric::absorb_registers(Bits word, int stages, Bits& inputs) const {
  for (; stages > 0; --stages) {
    const auto before = register_before(word);
    if (!before) break;
    std::ranges::copy(controls_of(word), std::back_inserter(inputs));
    word = *before;
  }
  inputs.insert(inputs.end(), word.begin(), word.end());
}

void Fabric::absorb_operands(const Cell& product, Bits& inputs) const {
  bool pre_adder_free = slices_for(net_, product).dsps == 1;
  for (const Bits* operand : {&product.a, &product.b}) {
    const Cell* sum = pre_adder_free && operand->size() <= kDspPreAdderBits ? adder_before(*operand) : nullptr;
    if (sum == nullptr) {
      absorb_registers(*operand, 2, inputs);
      continue;
    }
    pre_adder_free = false;
    add_bits_beside(*sum, *operand, inputs);
    for (const Bits* term : {&sum->a, &sum->b}) absorb_registers(without_inversions(*term), 1, inputs);
  }
}

void Fabric::claim_slices(Slices slices, Bits result, int register_stages) {
  const Origin origin = net_.node(slices.products.empty() ? result[0] : bit_of(slices.products[0]->first)).origin;
  const bool several = slices.outputs.empty() && slices.cells.dsps > 2;
  std::ranges::copy(result, std::back_inserter(slices.outputs));
  for (; register_stages > 0; --register_stages) {
    const auto after = register_after(result);
    if (!after) break;
    result = *after;
    std::ranges::copy(result, std::back_inserter(slices.outputs));
    std::ranges::copy(controls_of(result), std::back_inserter(slices.pins));
    // Of a product in several slices, the low part of each cascade is registered in the fabric.
    if (several) slices.cells.ffs += kDspShift * (result.size() > std::size_t{2} * kDspShift ? 2 : 1);
  }

  const auto resets_asynchronously = [&](Bit bit) {
    return net_.flop_at(bit) != nullptr && net_.flop_at(bit)->clear != kZero;
  };
  const Bit middle = result[result.size() / 2];
  bool blocked = resets_asynchronously(sole_user(middle).value_or(kZero));
  for (const Cell* product : slices.products)
    blocked |= resets_asynchronously(product->a[0]) || resets_asynchronously(product->b[0]);

  const Bits outputs = std::move(slices.outputs);
  claim(outputs, [this, slices = std::move(slices), origin, blocked] {
    Bits inputs = slices.pins;
    for (const Cell* product : slices.products) absorb_operands(*product, inputs);
    for (const Bits& addend : slices.addends) absorb_registers(addend, 1, inputs);
    need(inputs);
    by_origin_[origin] += slices.cells;
    if (blocked)
      hint(origin, "a register next to this multiplier has an asynchronous reset, so it stays outside the DSP slice");
  });
}

}  // namespace starling::estimate
