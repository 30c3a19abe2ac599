// Who reads each node of a swept netlist.
#pragma once

#include <optional>

#include "host/estimate/netlist/netlist.hpp"

namespace starling::estimate {

class Users {
 public:
  Users() = default;
  explicit Users(const Netlist& net) : users_(net.nodes.size(), kNone) {
    const auto use = [&](Bit bit, std::uint32_t user) {
      std::uint32_t& known = users_[node_of(bit)];
      known = user != kNone && (known == kNone || known == user) ? user : kMany;
    };
    net.for_each_pin(use);
    for (std::uint32_t i = net.nodes.size(); i-- > 0;) {
      if (!net.nodes[i].is_gate() || users_[i] == kNone) continue;
      for (const Bit input : net.nodes[i].in) use(input, i);
    }
  }

  [[nodiscard]] bool any(Bit bit) const { return users_[node_of(bit)] != kNone; }
  /// The one node that reads `bit`, through the data input if it is a flip-flop. For a cell, its first result.
  [[nodiscard]] std::optional<Bit> sole(Bit bit) const {
    const std::uint32_t user = users_[node_of(bit)];
    return user < kMany ? std::optional(bit_of(user)) : std::nullopt;
  }

 private:
  static constexpr std::uint32_t kMany = kNone - 1;

  std::vector<std::uint32_t> users_;
};

}  // namespace starling::estimate
