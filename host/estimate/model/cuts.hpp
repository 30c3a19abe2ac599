// Covers a small gate graph with as few 6-input LUTs as priority cuts can find. Depth is ignored.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "host/estimate/netlist/netlist.hpp"

namespace starling::estimate {

inline constexpr std::size_t kLutSize = 6;

struct Gate {
  /// A `given` gate has its LUT elsewhere: it is free as an input, but a LUT may also take its logic in.
  enum class Role : std::uint8_t { inner, root, given };
  auto operator<=>(const Gate&) const = default;  // NOLINT(modernize-use-nullptr): it misreads the 0

  Op op = Op::input;
  Role role = Role::given;
  std::array<Bit, 3> in{};  ///< Of earlier gates. Gate 0 is the constant.
};

struct Lut {
  std::uint32_t output = 0;
  std::uint32_t size = 0;
  std::array<std::uint32_t, kLutSize> inputs{};  ///< Ascending.
};

[[nodiscard]] std::vector<Lut> cover(const std::vector<Gate>& gates);

}  // namespace starling::estimate
