// Operations on words. Each folds constants and makes its cell no wider than the operands call for.
#pragma once

#include <optional>
#include <span>
#include <utility>

#include "host/estimate/netlist/netlist.hpp"

namespace starling::estimate {

[[nodiscard]] Bits constant_bits(std::uint64_t value, std::size_t width);
/// Empty unless the word is a constant below 2^64. x and z count as zero.
[[nodiscard]] std::optional<std::uint64_t> value_of(const Bits& bits);
[[nodiscard]] bool all_constant(const Bits& bits);
[[nodiscard]] Bits resized(Bits bits, std::size_t width, bool is_signed = false);
[[nodiscard]] Bits inverted(Bits bits);
/// The distinct nodes that a word varies with.
[[nodiscard]] Bits variables_of(const Bits& bits);
/// Without the zeros at the top.
[[nodiscard]] std::size_t unsigned_width(const Bits& bits);
/// Without the copies of the sign.
[[nodiscard]] std::size_t signed_width(const Bits& bits);

Bit all_of(Netlist& net, Bits bits);
Bit any_of(Netlist& net, const Bits& bits);
Bit parity_of(Netlist& net, const Bits& bits);
Bits choose(Netlist& net, Bit condition, Bits then, const Bits& otherwise, Op op = Op::branch);
/// `leaves[index]`, as a tree of multiplexers. There are 2^index.size() leaves.
Bit look_up(Netlist& net, std::span<const Bit> index, std::span<const Bit> leaves, Op op);

// Both operands have the same width, which is also that of a resulting word.
Bit equal(Netlist& net, const Bits& a, const Bits& b);
Bit less(Netlist& net, Bits a, Bits b, bool is_signed);
Bits add(Netlist& net, const Bits& a, const Bits& b, Bit carry = kZero, Style style = Style::automatic);
Bits multiply(Netlist& net, Bits a, Bits b, bool is_signed, Style style, AsWritten written = {});
/// `kind` is divide or remainder.
Bits divide(Netlist& net, Cell::Kind kind, const Bits& a, const Bits& b, bool is_signed);

/// Sizes a product again by what drives its wires, once its module is complete.
void resize_product(const Netlist& net, Cell& product);

Bits shift_left(Netlist& net, Bits value, const Bits& amount);
Bits shift_right(Netlist& net, Bits value, const Bits& amount, Bit fill);

// The same arithmetic, made of gates.
Bits ripple_add(Netlist& net, const Bits& a, const Bits& b, Bit carry);
Bit ripple_less(Netlist& net, const Bits& a, const Bits& b);

/// The cell's operation on other operands, of the widths of its own. Not for a read.
Bits apply(Netlist& net, const Cell& cell, const Bits& a, const Bits& b, Bit carry, std::size_t width);

/// Splits `d` into when it is not simply `q` again, and what it is then. Each branch looked at takes one of `budget`.
[[nodiscard]] std::pair<Bit, Bit> split_hold(Netlist& net, Bit d, Bit q, int& budget);
/// Whether a short look proves that `condition` is never true, as in `a != 0 && a == 0`.
[[nodiscard]] bool is_contradiction(const Netlist& net, Bit condition);

}  // namespace starling::estimate
