#pragma once

#include <memory>
#include <string_view>

#include "starling/device.hpp"

namespace starling::remote {

/// Opens a fresh card on the server at `options.endpoint`.
[[nodiscard]] std::unique_ptr<Transport> connect(std::string_view card, const DeviceOptions& options);

}  // namespace starling::remote
