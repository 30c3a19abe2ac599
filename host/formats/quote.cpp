#include "host/formats/quote.hpp"

#include <fmt/format.h>

namespace starling::formats {

std::string quote(std::string_view text) {
  constexpr std::size_t kShown = 60;
  return fmt::format("{:?}{}", text.substr(0, kShown), text.size() > kShown ? "..." : "");
}

}  // namespace starling::formats
