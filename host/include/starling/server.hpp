// Serves simulated cards over ZeroMQ. docs/protocol.md describes the messages.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "starling/device.hpp"

namespace starling {

struct ServerOptions {
  /// Empty for an ipc socket in a fresh folder that only this user can enter. "tcp://127.0.0.1:*" picks a port.
  std::string endpoint;
  std::filesystem::path keys;  ///< The server's CURVE key file, which tcp beyond loopback needs.
  /// The first client's waves go to the path given, and those of client N > 1 to `name.N.fst`.
  SimulationOptions simulation;
};

/// Gives each client a fresh card, on a thread of its own. It serves from construction to destruction.
class Server {
 public:
  /// Throws InputError if the endpoint is unsafe or cannot be bound.
  explicit Server(const ServerOptions& options = {});
  ~Server();

  /// What a client gives as DeviceOptions::endpoint.
  [[nodiscard]] const std::string& endpoint() const;

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

/// Writes a matching `server.key` and `client.key` into `folder`, for this user's eyes only. It overwrites nothing.
void write_key_files(const std::filesystem::path& folder);

}  // namespace starling
