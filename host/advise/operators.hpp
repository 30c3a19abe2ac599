// What one pipelined operator is assumed to cost in a 7-series part. docs/advisor.md gives the reasons.
#pragma once

#include <array>
#include <string_view>

#include "starling/advise_verdict.hpp"

namespace starling::advise {

struct Operator {
  Op op;
  std::string_view name;
  double dsps;
  double luts;
  double clocks;  ///< Latency. Several quick operators fit into one clock.
};

inline constexpr std::array<Operator, kOpKinds> kOperators{{
    {Op::logic, "logic", 0, 16, 0.2},
    {Op::add, "add", 0, 32, 0.5},
    {Op::compare, "compare", 0, 16, 0.3},
    {Op::mul8, "mul8", 0.5, 16, 3},
    {Op::mul16, "mul16", 1, 16, 3},
    {Op::mul32, "mul32", 3, 32, 4},
    {Op::mul64, "mul64", 10, 100, 8},
    {Op::divide, "divide", 0, 1200, 36},
    {Op::float_add, "float_add", 2, 220, 8},
    {Op::float_mul, "float_mul", 3, 130, 5},
    {Op::float_div, "float_div", 0, 800, 28},
    {Op::double_add, "double_add", 3, 750, 12},
    {Op::double_mul, "double_mul", 11, 250, 10},
    {Op::double_div, "double_div", 0, 3200, 57},
    {Op::math, "math", 26, 2500, 50},
}};

inline constexpr double kReadClocks = 2;  ///< Block RAM with its output register.
inline constexpr double kWriteClocks = 1;

}  // namespace starling::advise
