// What Vivado will use for a design, modelled from its source. docs/estimator.md has the model and its errors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "starling/part.hpp"

namespace starling::estimate {

struct Sources {
  /// Adds Verilog, VHDL or IP files, a folder of them, a list (.f) or a Vivado project (.xpr).
  /// A project also sets `top` and `part`, where those are empty. Throws InputError.
  void add(const std::filesystem::path& path);
  /// Adds a list of files and of -I, -D, -G, +incdir+, +define+ and -f options, whatever its name.
  void add_list(const std::filesystem::path& path);

  std::vector<std::string> files;
  std::vector<std::string> foreign_files;  ///< VHDL and vendor IP, which are only named.
  std::vector<std::string> include_folders;
  std::vector<std::string> data_folders;  ///< Searched, with all below them, for $readmem files.
  std::vector<std::string> defines;       ///< NAME or NAME=VALUE.
  std::vector<std::string> parameters;    ///< NAME=VALUE, of the top.
  std::string top;                        ///< May be empty if only one module can be the top.
  std::string part;                       ///< If its block RAM runs out, memories move to LUTs.
};

/// What the model counts, before calibration.
struct Cells {
  Cells& operator+=(const Cells& other);
  [[nodiscard]] Cells operator*(double factor) const;
  bool operator==(const Cells&) const = default;

  double mapped_luts = 0;  ///< Logic, as mapped to LUT6.
  double lut_pairs = 0;    ///< Pairs of those that could share one LUT.
  double fixed_luts = 0;   ///< Logic of known shape: primitives, dividers, multiplexers behind memories.
  double ram_luts = 0;
  double srl_luts = 0;
  double ffs = 0;  ///< With latches.
  double carry4 = 0;
  double bram18 = 0;  ///< A BRAM36 counts as two.
  double dsps = 0;
  double control_sets = 0;
  double memory_bits = 0;
};

struct Remark {
  auto operator<=>(const Remark&) const = default;  // NOLINT(modernize-use-nullptr): it misreads the 0

  std::string file;
  std::uint32_t line = 0;
  std::string text;
};

/// The cells of one source line, or of one module without its children; in both cases over all instances.
struct Share {
  std::string module;
  std::uint32_t instances = 1;
  std::string file;
  std::uint32_t line = 0;
  Cells cells;
};

struct Estimate {
  /// Whether the totals are only lower bounds.
  [[nodiscard]] bool lower_bound() const { return !uncosted.empty(); }

  std::string top;
  std::vector<std::string> files;  ///< Those of the sources that the top needs.
  Cells cells;
  std::uint32_t io = 0;  ///< Bits of the top's ports.
  std::vector<Share> modules;
  std::vector<Share> lines;
  std::vector<Remark> hints;     ///< RTL that maps badly, and what had to be assumed.
  std::vector<Remark> removed;   ///< Registers that are optimised away.
  std::vector<Remark> uncosted;  ///< What the totals leave out.
};

/// Whether this build has the front end, which needs slang.
[[nodiscard]] bool can_read_rtl();

/// Throws InputError, with file, line and column where there are any.
[[nodiscard]] Estimate estimate_rtl(const Sources& sources);

/// The sources of a known block: "spi", "i2c", "uart" or "fifo".
[[nodiscard]] Sources known_block(std::string_view name);

struct Sheet {
  Estimate estimate;  ///< Each block is a module, and so is the margin.
  std::string part;
};

/// Adds up a sheet of blocks, for a design that has no RTL yet.
[[nodiscard]] Sheet estimate_sheet(const std::filesystem::path& path);

/// The constants that are fitted to Vivado's results.
struct Calibration {
  double per_mapped_lut = 0.95;
  double per_lut_pair = 0.53;  ///< The share of possible pairs that Vivado forms.
  double slices_per_lut = 0.26;
  double slices_per_ff = 0.10;
  double slices_per_carry4 = 0.23;
};

struct Amount {
  std::uint64_t value = 0;
  std::uint64_t low = 0;  ///< With `high`, the range taken from the measured error.
  std::uint64_t high = 0;
};

struct Totals {
  Amount luts, ffs, slices, clbs, bram18, dsps;
  std::uint64_t memory_luts = 0;   ///< Those of `luts` that are RAM or shift registers.
  std::uint64_t least_slices = 0;  ///< Under the tightest packing. Fit is judged by this.
};

[[nodiscard]] Totals totals_of(const Cells& cells, const Calibration& calibration = {});

struct Demand {
  [[nodiscard]] bool is_short() const { return needed > available; }

  std::string resource;
  std::uint64_t needed = 0;
  std::uint64_t at_most = 0;
  std::uint64_t available = 0;
};

/// Each resource, against what the part has of it.
[[nodiscard]] std::vector<Demand> demands_on(const Part& part, const Estimate& estimate);

/// The part with the fewest LUTs that holds the estimate, of one family if that is given. Null if none does.
[[nodiscard]] const Part* smallest_part(const Estimate& estimate, std::string_view family = {});

}  // namespace starling::estimate
