#pragma once

#include "host/estimate/netlist/netlist.hpp"

namespace starling::estimate {

/// Propagates constants, also through flip-flops, merges duplicates, finds clock enables and drops what no output
/// depends on. In the result, every gate comes after its inputs.
[[nodiscard]] Netlist sweep(Netlist net);

/// Also shares operators, and turns into gates the arithmetic and the ROMs that are too small for Vivado to give them
/// cells of their own.
[[nodiscard]] Netlist sweep_for_mapping(Netlist net, const Origins& origins);

/// Turns a combinational module of few inputs into a table if that is smaller. Its surroundings would hide that.
void tabulate_if_smaller(Netlist& net);

}  // namespace starling::estimate
