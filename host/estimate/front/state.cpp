#include "host/estimate/front/state.hpp"

#include <algorithm>

#include "host/estimate/netlist/words.hpp"

namespace starling::estimate {
namespace {

constexpr std::size_t kLeastRomAddressBits = 7;

std::vector<Slot> slots_in(std::span<const Changes> all) {
  std::vector<Slot> slots;
  for (const Changes& changes : all) {
    for (const auto& [slot, assigned] : changes) slots.push_back(slot);
  }
  std::ranges::sort(slots);
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  return slots;
}

/// Builds the logic that picks one of a bit's values, one for each arm.
class Picker {
 public:
  Picker(Netlist& net, const Arms& arms) : net_(net), arms_(arms), weights_(arms.changes.size()) {
    for (const std::uint32_t arm : arms.table) ++weights_[arm];
  }

  Bit pick(const Bits& values) {
    const auto known = picked_.find(values);
    return known != picked_.end() ? known->second : picked_[values] = build(values);
  }

 private:
  Bit build(const Bits& values) {
    if (!arms_.exclusive && arms_.table.empty()) {
      Bit result = values.back();
      for (std::size_t i = arms_.matches.size(); i-- > 0;) result = net_.mux(arms_.matches[i], values[i], result);
      return result;
    }
    std::map<Bit, std::size_t> weights;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!is_unknown(values[i]) && (arms_.table.empty() || weights_[i] > 0)) weights[values[i]] += weights_[i];
    }
    if (weights.size() <= 1) return weights.empty() ? kUnknown : weights.begin()->first;
    if (!arms_.table.empty() &&
        (all_constant(values) || arms_.table.size() <= 4 || 3 * weights.size() > arms_.table.size())) {
      Bits leaves;
      leaves.reserve(arms_.table.size());
      for (const std::uint32_t arm : arms_.table) leaves.push_back(values[arm]);
      return look_up(net_, arms_.selector, leaves, Op::branch);
    }
    // Few distinct values: a chain, whose conditions all the bits of a word share.
    const auto commonest = std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; });
    const Bit fallback = arms_.table.empty() && !is_unknown(values.back()) ? values.back() : commonest->first;
    weights.erase(fallback);
    Bit result = fallback;
    for (std::size_t i = values.size(); i-- > 0;) {
      if (weights.erase(values[i]) != 0) result = net_.mux(condition_for(values, values[i]), values[i], result);
    }
    return result;
  }

  Bit condition_for(const Bits& values, Bit value) {
    Bits terms;
    if (arms_.table.empty()) {
      for (std::size_t i = 0; i < arms_.matches.size(); ++i)
        terms.push_back(values[i] == value ? arms_.matches[i] : kZero);
      return any_of(net_, terms);
    }
    for (const Bit each : values) terms.push_back(is_unknown(each) ? kUnknown : each == value ? kOne : kZero);
    return pick(terms);
  }

  Netlist& net_;
  const Arms& arms_;
  std::vector<std::size_t> weights_;  ///< The entries of the table that lead to each arm.
  std::map<Bits, Bit> picked_;
};

/// The ROM that a case of constants makes.
class Table {
 public:
  /// A column, or a bit that needs none.
  struct Entry {
    [[nodiscard]] Bit in(const Bits& word) const { return column == kNone ? bit : word[column]; }

    std::uint32_t column = kNone;
    Bit bit = kZero;
  };

  /// With `merges`, equal columns are one.
  Table(const Arms& arms, bool merges) : arms_(arms), merges_(merges) {}

  /// `values` has a constant for each arm.
  Entry column_for(const Bits& values) {
    if (merges_ && width_ > 0 && values == last_) return {width_ - 1};
    for (std::size_t i = 0; i < arms_.table.size(); ++i) contents_->set(i, width_, values[arms_.table[i]] == kOne);
    last_ = values;
    return {width_++};
  }

  Bits read(Netlist& net, Style style) {
    if (width_ == 0) return {};
    contents_->words_given = arms_.table.size() - std::ranges::count(arms_.table, arms_.matches.size());
    const std::uint32_t index = net.memories.size();
    net.memories.push_back({"case", net.origin, arms_.table.size(), style, contents_});
    return net.add_cell({Cell::Kind::read, arms_.selector, {}, width_, kZero, index});
  }

 private:
  const Arms& arms_;
  bool merges_;
  std::shared_ptr<Contents> contents_ = std::make_shared<Contents>();
  std::uint32_t width_ = 0;
  Bits last_;
};

}  // namespace

Assigned find_change(const Changes& changes, Slot slot, Assigned otherwise) {
  const auto found = std::ranges::lower_bound(changes, slot, {}, &Changes::value_type::first);
  return found != changes.end() && found->first == slot ? found->second : otherwise;
}

Slot State::allocate(std::size_t count) {
  slots_.resize(slots_.size() + count);
  return slots_.size() - count;
}

void State::set(Slot slot, Assigned assigned) {
  if (assigned == slots_[slot]) return;
  journal_.emplace_back(slot, slots_[slot]);
  slots_[slot] = assigned;
}

void State::assign(Slot slot, Bit value, Bit condition) {
  const Assigned old = at(slot);
  if (condition == kOne) return set(slot, {kOne, value});
  set(slot, {net_.either(old.when, condition), net_.mux(condition, value, old.value)});
}

Changes State::capture(const std::function<void()>& path) {
  const std::size_t start = journal_.size();
  path();
  Changes changes(journal_.begin() + start, journal_.end());
  journal_.resize(start);
  std::ranges::stable_sort(changes, {}, &Changes::value_type::first);
  const auto same_slot = [](const auto& a, const auto& b) { return a.first == b.first; };
  changes.erase(std::unique(changes.begin(), changes.end(), same_slot), changes.end());
  for (auto& [slot, assigned] : changes) std::swap(assigned, slots_[slot]);
  std::erase_if(changes, [&](const auto& change) { return change.second == slots_[change.first]; });
  return changes;
}

void State::branch(Bit condition, const std::function<void()>& then, const std::function<void()>& otherwise) {
  if (is_constant(condition)) return condition == kOne ? then() : otherwise();
  const Origin origin = net_.origin;
  const std::array<Changes, 2> paths = {capture(then), capture(otherwise)};
  net_.origin = origin;
  for (const Slot slot : slots_in(paths)) {
    const Assigned a = find_change(paths[0], slot, at(slot)), b = find_change(paths[1], slot, at(slot));
    const Bit when = net_.mux(condition, a.when, b.when);
    set(slot, {when, net_.mux(condition, a.value, b.value)});
  }
}

void State::merge(const Arms& arms, Style style) {
  const bool may_be_rom = arms.selector.size() >= kLeastRomAddressBits && arms.changes.size() >= kLeastRomArms;
  const bool covers_all = std::ranges::count(arms.table, arms.matches.size()) == 0;
  Picker picker(net_, arms);
  // Whether a bit is assigned is a table too, and Vivado keeps it apart from that of the values.
  Table values_table(arms, false), whens_table(arms, true);
  std::vector<std::tuple<Slot, Table::Entry, Table::Entry>> entries;
  for (const Slot slot : slots_in(arms.changes)) {
    Bits whens, values;
    for (const Changes& changes : arms.changes) {
      const Assigned assigned = find_change(changes, slot, at(slot));
      whens.push_back(assigned.when);
      values.push_back(assigned.value);
    }
    if (arms.complete && whens.back() == kZero) whens.back() = kUnknown;
    const auto enter = [&](Table& table, const Bits& bits, bool wanted) {
      return wanted ? table.column_for(bits) : Table::Entry{kNone, picker.pick(bits)};
    };
    const auto varies = [&](const Bits& bits) {
      return may_be_rom && all_constant(bits) && std::ranges::count(bits, kOne) > 0 &&
             std::ranges::count(bits, kZero) > 0;
    };
    const Table::Entry when = enter(whens_table, whens, varies(values) && varies(whens) && !covers_all);
    entries.emplace_back(slot, when, enter(values_table, values, varies(values)));
  }
  const Bits values = values_table.read(net_, style), whens = whens_table.read(net_, style);
  for (const auto& [slot, when, value] : entries) set(slot, {when.in(whens), value.in(values)});
}

}  // namespace starling::estimate
