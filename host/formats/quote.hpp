#pragma once

#include <string>
#include <string_view>

namespace starling::formats {

/// Users' text for an error message: in quotes, cut short, with control characters and bad UTF-8 escaped.
[[nodiscard]] std::string quote(std::string_view text);

}  // namespace starling::formats
