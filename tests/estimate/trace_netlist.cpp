// Runs the estimator's swept netlist of a design with one input, its clock, and prints the output before each edge:
// a line of 64 binary digits for each 64 bits. Usage: trace_netlist FILE TOP CYCLES.
#include <iostream>

#include "host/estimate/front/front.hpp"
#include "host/estimate/netlist/sweep.hpp"

namespace starling::estimate {
namespace {

/// Does its arithmetic on machine words, so that it shares nothing with the code under test.
class Machine {
 public:
  explicit Machine(const Netlist& net) : net_(net), values_(net.nodes.size()) {
    for (const Flop& flop : net.flops) values_[node_of(flop.q)] = flop.initial == kOne;
    for (const Memory& memory : net.memories) contents_.push_back(*memory.contents);
    settle();
  }

  [[nodiscard]] bool value(Bit bit) const { return values_[node_of(bit)] != is_inverted(bit); }

  void tick() {
    std::vector<bool> next = values_;
    for (const Flop& flop : net_.flops) {
      if (value(flop.enable) && !value(flop.clear)) next[node_of(flop.q)] = value(flop.d);
    }
    for (std::size_t i = 0; i < contents_.size(); ++i) {
      for (const WritePort& port : net_.memories[i].writes) {
        for (std::size_t column = 0; column < port.data.size(); ++column) {
          if (value(port.enables[column])) contents_[i].set(word(port.address), column, value(port.data[column]));
        }
      }
    }
    values_ = next;
    settle();
    for (const Flop& flop : net_.flops) {
      if (value(flop.clear)) values_[node_of(flop.q)] = flop.cleared == kOne;
    }
    settle();
  }

 private:
  [[nodiscard]] std::uint64_t word(const Bits& bits, bool is_signed = false) const {
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < 64 && !bits.empty(); ++i) {
      if (i < bits.size() ? value(bits[i]) : is_signed && value(bits.back())) number |= std::uint64_t{1} << i;
    }
    return number;
  }

  [[nodiscard]] bool result(const Cell& cell, std::size_t position) const {
    const bool is_signed = cell.kind == Cell::Kind::multiply;
    const std::uint64_t a = word(cell.a, is_signed), b = word(cell.b, is_signed);
    const auto digit = [&](std::uint64_t number) { return (number >> position & 1) != 0; };
    switch (cell.kind) {
      case Cell::Kind::add:
        return digit(a + b + (value(cell.carry) ? 1 : 0));
      case Cell::Kind::less:
        return a < b;
      case Cell::Kind::multiply:
        return digit(a * b);
      case Cell::Kind::divide:
        return b != 0 && digit(a / b);
      case Cell::Kind::remainder:
        return b != 0 && digit(a % b);
      default:
        return contents_[cell.memory].at(a, position);
    }
  }

  void settle() {
    for (std::size_t i = 0; i < net_.nodes.size(); ++i) {
      const auto& [op, origin, in] = net_.nodes[i];
      if (op == Op::both) values_[i] = value(in[0]) && value(in[1]);
      if (op == Op::differ) values_[i] = value(in[0]) != value(in[1]);
      if (net_.nodes[i].is_mux()) values_[i] = value(in[value(in[0]) ? 1 : 2]);
      if (op == Op::result) values_[i] = result(net_.cells[in[0]], i - net_.cells[in[0]].first);
    }
  }

  const Netlist& net_;
  std::vector<bool> values_;
  std::vector<Contents> contents_;
};

void trace(const std::string& file, const std::string& top, int cycles) {
  Design design = read_design({.files = {file}, .top = top});
  for (const Remark& gap : design.findings.uncosted) std::cerr << gap.line << ": " << gap.text << '\n';
  const Netlist net = sweep_for_mapping(std::move(design.net), design.origins);
  Machine machine(net);
  for (int cycle = 0; cycle < cycles; ++cycle, machine.tick()) {
    for (std::size_t i = 0; i < net.outputs.size(); ++i)
      std::cout << machine.value(net.outputs[i ^ 63]) << (i % 64 == 63 ? "\n" : "");
  }
}

}  // namespace
}  // namespace starling::estimate

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  try {
    starling::estimate::run_on_deep_stack([&] { starling::estimate::trace(argv[1], argv[2], std::stoi(argv[3])); });
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
