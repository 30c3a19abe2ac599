#include "host/formats/descriptor.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "starling/error.hpp"

namespace starling::formats {

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

void throw_errno(std::string_view file, std::string_view action) {
  const int cause = errno;
  throw InputError(fmt::format("{}: cannot {}: {}", file, action, std::generic_category().message(cause)));
}

}  // namespace starling::formats
