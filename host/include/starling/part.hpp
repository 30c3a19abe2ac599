// The 7-series parts and what each holds.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace starling {

struct Part {
  std::string_view name;    ///< Short and in lower case, as "xc7s50".
  std::string_view family;  ///< "Spartan-7", "Artix-7", "Kintex-7", "Virtex-7" or "Zynq-7000".
  std::uint32_t logic_cells = 0;
  std::uint32_t slices = 0;
  std::uint32_t luts = 0;
  std::uint32_t ffs = 0;
  std::optional<std::uint32_t> distributed_ram_kb;  ///< Not known for some Zynq parts.
  std::uint32_t bram36 = 0;
  std::uint32_t dsps = 0;
  std::uint32_t pcie_blocks = 0;
  std::string_view pcie_link;  ///< The fastest, as "Gen2 x4"; empty without a PCIe block.
  std::uint32_t transceivers = 0;
  std::uint32_t user_io = 0;  ///< In the largest package.
  std::uint64_t bitstream_bits = 0;

  [[nodiscard]] std::uint32_t clbs() const { return slices / 2; }
  [[nodiscard]] std::uint32_t bram18() const { return 2 * bram36; }
  [[nodiscard]] std::uint32_t bram_kb() const { return 36 * bram36; }
  /// The smallest flash that holds the uncompressed bitstream. It is always an external chip.
  [[nodiscard]] std::uint32_t flash_mbit() const;
};

/// By family, then as the data sheets list them.
[[nodiscard]] std::span<const Part> all_parts();

/// By short or full ordering name, in any letter case: "XC7S50", "xc7a35tcpg236-1", "7a12ticsg325-1L", "xa7z020".
/// Null if there is none.
[[nodiscard]] const Part* try_find_part(std::string_view name);

/// The same, but throws an InputError that suggests the nearest names.
[[nodiscard]] const Part& find_part(std::string_view name);

}  // namespace starling
