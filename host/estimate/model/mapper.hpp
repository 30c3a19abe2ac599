#pragma once

#include "host/estimate/netlist/netlist.hpp"

namespace starling::estimate {

/// Maps the gates behind `roots` to LUTs and wide multiplexers, and adds them to `by_origin`. The logic is split into
/// islands, and an island that is repeated is mapped once. The LUTs of `unpaired` share with no other.
void map_logic(const Netlist& net, const Bits& roots, const Bits& unpaired, std::vector<Cells>& by_origin);

}  // namespace starling::estimate
