#include "starling/part.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/string/case_conv.hpp>
#include <numeric>
#include <string>
#include <vector>

#include "host/formats/quote.hpp"
#include "starling/error.hpp"

namespace starling {
namespace {

constexpr std::size_t kLongestName = 32;

/// The die's name without its grade (XC, XA or XQ), temperature letter, package and speed: "7a35t".
std::string die_of(std::string_view name) {
  std::string die = boost::to_lower_copy(std::string(name.substr(0, kLongestName)));
  if (die.starts_with("xc") || die.starts_with("xa") || die.starts_with("xq")) die.erase(0, 2);
  const std::size_t size_start = die.find_first_of("0123456789", 1);
  std::size_t end = die.find_first_not_of("0123456789", std::min(size_start, die.size()));
  if (end == std::string::npos) return die;
  // A single-core Zynq ends in "s", but so begin the packages "sbg" and "sbv".
  if (die[end] == 't' || (die[end] == 's' && die.compare(end, 2, "sb") != 0)) ++end;
  return die.substr(0, end);
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::uint32_t Part::flash_mbit() const {
  constexpr std::uint64_t kMbit = 1 << 20;
  return std::bit_ceil((bitstream_bits + kMbit - 1) / kMbit);
}

const Part* try_find_part(std::string_view name) {
  const std::string wanted = "xc" + die_of(name);
  const auto found = std::ranges::find(all_parts(), wanted, &Part::name);
  return found == all_parts().end() ? nullptr : &*found;
}

const Part& find_part(std::string_view name) {
  if (const Part* part = try_find_part(name)) return *part;
  const std::string wanted = "xc" + die_of(name);
  std::vector<std::string_view> names;
  for (const Part& part : all_parts()) names.push_back(part.name);
  std::ranges::stable_sort(names, {}, [&](std::string_view known) { return edit_distance(wanted, known); });
  names.resize(3);
  throw InputError(fmt::format("{} is not a 7-series part; the nearest are {} (`starling parts` lists all)",
                               formats::quote(name), fmt::join(names, ", ")));
}

}  // namespace starling
