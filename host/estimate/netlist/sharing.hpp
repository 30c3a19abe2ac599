// Vivado's resource sharing: operators in branches that exclude each other become one, behind multiplexers.
#pragma once

#include "host/estimate/netlist/netlist.hpp"

namespace starling::estimate {

/// Takes a swept netlist, and returns whether it has changed and needs another sweep.
bool share_operators(Netlist& net, const Origins& origins);

}  // namespace starling::estimate
