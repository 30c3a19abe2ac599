#include "host/device/zmq/endpoint.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "starling/error.hpp"

namespace starling::remote {
namespace {

namespace fs = std::filesystem;
constexpr std::string_view kIpc = "ipc://";
constexpr std::string_view kTcp = "tcp://";

bool is_loopback(const std::string& host) {
  in_addr address{};
  return host == "[::1]" || (inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

bool has_listener(const fs::path& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.string().copy(address.sun_path, sizeof address.sun_path - 1);
  const int probe = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const bool refused =
      ::connect(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 && errno == ECONNREFUSED;
  ::close(probe);
  return !refused;
}

fs::path make_private_folder() {
  std::string pattern = fs::temp_directory_path() / "starling-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw InputError(fmt::format("{}: {}", pattern, std::strerror(errno)));
  return pattern;
}

}  // namespace

std::string vet_endpoint(std::string_view endpoint, bool has_keys) {
  const auto refusal = [&](std::string_view cause) { return InputError(fmt::format("{}: {}", endpoint, cause)); };
  if (endpoint.starts_with(kIpc)) {
    const std::string_view path = endpoint.substr(kIpc.size());
    if (path.empty() || path.starts_with('*')) throw refusal("an ipc endpoint needs a path");
    if (path.starts_with('@')) throw refusal("every user can reach an abstract socket; give a path");
    if (path.size() >= sizeof(sockaddr_un::sun_path)) throw refusal("the path is too long for a socket");
    return std::string(endpoint);
  }
  const std::size_t port = endpoint.rfind(':');
  if (!endpoint.starts_with(kTcp) || port < kTcp.size()) throw refusal("expected ipc://PATH or tcp://HOST:PORT");
  std::string host(endpoint.substr(kTcp.size(), port - kTcp.size()));
  if (host == "localhost") host = "127.0.0.1";
  if (!has_keys && !is_loopback(host)) {
    throw refusal("tcp beyond loopback needs CURVE keys: make them with `serve --new-keys DIR` and pass --keys");
  }
  return fmt::format("{}{}{}", kTcp, host, endpoint.substr(port));
}

ListeningPlace::ListeningPlace(std::string_view endpoint, bool has_keys) {
  if (endpoint.empty()) {
    folder_ = make_private_folder();
    socket_ = folder_ / "socket";
    endpoint_ = fmt::format("{}{}", kIpc, socket_.string());
    return;
  }
  endpoint_ = vet_endpoint(endpoint, has_keys);
  if (!endpoint_.starts_with(kIpc)) return;
  const fs::path path = endpoint_.substr(kIpc.size());
  std::error_code error;
  if (const fs::file_status status = fs::symlink_status(path, error); fs::exists(status)) {
    if (!fs::is_socket(status)) throw InputError(fmt::format("{}: a file is in the way", endpoint));
    if (has_listener(path)) throw InputError(fmt::format("{}: a server is listening there already", endpoint));
  }
  socket_ = fs::absolute(path);
}

ListeningPlace::~ListeningPlace() {
  std::error_code ignored;
  fs::remove(socket_, ignored);
  fs::remove(folder_, ignored);
}

void ListeningPlace::make_private() const {
  if (!socket_.empty()) fs::permissions(socket_, fs::perms::owner_read | fs::perms::owner_write);
}

}  // namespace starling::remote
