// Quantities and places, as they stand in a sentence.
#pragma once

#include <string>

#include "starling/advise.hpp"

namespace starling::advise {

[[nodiscard]] std::string show_time(double ms);
/// Decimal: a kB is 1,000 bytes.
[[nodiscard]] std::string show_bytes(double bytes);
[[nodiscard]] std::string show_count(double count);
/// From the current folder, if the file is below it.
[[nodiscard]] std::string show_file(const Place& place);
[[nodiscard]] std::string show_place(const Place& place);
/// As "heap allocation (malloc at a.c:12)".
[[nodiscard]] std::string describe(const Blocker& blocker);

}  // namespace starling::advise
