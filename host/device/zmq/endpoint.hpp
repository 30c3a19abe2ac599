// Which endpoints are safe to use.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace starling::remote {

/// The endpoint as ZeroMQ wants it. Throws InputError for one that other users could reach or overhear: tcp beyond
/// loopback without keys, and abstract ipc names, which have no permissions.
[[nodiscard]] std::string vet_endpoint(std::string_view endpoint, bool has_keys);

/// Where a server listens. It owns the socket file of an ipc endpoint, and the private folder of the default one.
class ListeningPlace {
 public:
  /// Refuses a path that holds a file or a live server, which ZeroMQ would unlink.
  ListeningPlace(std::string_view endpoint, bool has_keys);
  ListeningPlace(const ListeningPlace&) = delete;
  ListeningPlace& operator=(const ListeningPlace&) = delete;
  ~ListeningPlace();

  [[nodiscard]] const std::string& endpoint() const { return endpoint_; }
  /// Call once bound: closes the socket file to other users.
  void make_private() const;

 private:
  std::string endpoint_;
  std::filesystem::path socket_;
  std::filesystem::path folder_;
};

}  // namespace starling::remote
