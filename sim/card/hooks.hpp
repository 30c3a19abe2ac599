// Keeps Verilator's runtime from printing to standard output or ending the process. Forced into every card source.
#pragma once

#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_PRINTF starling::sim::print_from_rtl

namespace starling::sim {

/// Sends `$display` to standard error, and keeps an assertion's text for the exception that follows it.
[[gnu::format(printf, 1, 2)]] int print_from_rtl(const char* format, ...);

}  // namespace starling::sim
