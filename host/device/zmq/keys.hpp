#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace starling::remote {

/// A key file: one line `secret KEY`, and a line `peer KEY` with the public key of each party that it trusts.
/// Keys are in ZeroMQ's Z85 text.
struct Keys {
  std::string secret;
  std::string own_public;
  std::vector<std::string> peers;
};

/// Throws InputError.
[[nodiscard]] Keys read_keys(const std::filesystem::path& path);

}  // namespace starling::remote
