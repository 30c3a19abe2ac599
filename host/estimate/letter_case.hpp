#pragma once

#include <cctype>
#include <string>
#include <string_view>

namespace starling::estimate {

/// For ASCII: names in RTL, attributes and file endings.
inline std::string lowered_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

}  // namespace starling::estimate
