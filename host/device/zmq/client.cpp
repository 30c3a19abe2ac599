#include "host/device/zmq/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "host/device/sim_transport.hpp"
#include "host/device/zmq/endpoint.hpp"
#include "host/device/zmq/keys.hpp"
#include "host/device/zmq/opening.hpp"
#include "host/device/zmq/socket.hpp"

namespace starling::remote {
namespace {

using Kind = DeviceError::Kind;

/// Every request gets one answer, in order. Bulk requests run up to a window ahead of theirs.
class Client final : public Transport {
 public:
  Client(std::string_view card, const DeviceOptions& options)
      : endpoint_(vet_endpoint(options.endpoint, !options.keys.empty())),
        chunk_bytes_(std::clamp<std::size_t>(options.chunk_bytes, 1, kMaxBodyBytes)) {
    socket_.set(zmq::sockopt::rcvtimeo, static_cast<int>(kHeartbeatPeriod.count()));
    socket_.set(zmq::sockopt::sndtimeo, static_cast<int>(kHeartbeatPeriod.count()) * kMissedHeartbeats);
    socket_.set(zmq::sockopt::ipv6, endpoint_.find('[') != std::string::npos);
    if (!options.keys.empty()) {
      const Keys keys = read_keys(options.keys);
      socket_.set(zmq::sockopt::curve_serverkey, keys.peers.front());
      socket_.set(zmq::sockopt::curve_publickey, keys.own_public);
      socket_.set(zmq::sockopt::curve_secretkey, keys.secret);
    }
    try {
      socket_.connect(endpoint_);
    } catch (const zmq::error_t& error) {
      throw InputError(fmt::format("{}: {}", endpoint_, error.what()));
    }
    const Opening opening(card, options);
    call(encode(Type::open, 0, 0, bytes_of(opening)));
  }

  /// Waits for the answer, so that the server has closed its waves when the device is gone.
  ~Client() override {
    try {
      call(encode(Type::close));
    } catch (const std::exception&) {
      // The server frees the card when it sees that the connection has gone.
    }
  }

  std::uint32_t read32(std::uint32_t address) override { return call(encode(Type::read, address)).header.first; }
  void write32(std::uint32_t address, std::uint32_t value) override { call(encode(Type::write, address, value)); }
  void start(std::uint64_t bytes) override { post(encode(Type::start, bytes)); }

  void send(std::span<const std::byte> piece) override {
    for (std::size_t at = 0; at < piece.size(); at += chunk_bytes_) {
      post(encode(Type::data, 0, 0, piece.subspan(at, std::min(chunk_bytes_, piece.size() - at))));
    }
  }

  sim::Packet receive() override {
    const Message answer = call(encode(Type::receive));
    const std::uint64_t size = answer.header.first;
    if (size > sim::kMaxPacketBytes) hang_up(Kind::protocol, "the server announced an oversized reply");
    sim::Packet packet{.timing = body_as<sim::JobTiming>(answer)};
    packet.bytes.reserve(size);
    for (std::uint64_t asked = 0; asked < size || unanswered_ > 0;) {
      if (asked < size && unanswered_ < kWindow) {
        post(encode(Type::fetch, asked, chunk_bytes_));
        asked += chunk_bytes_;
      } else {
        const Message chunk = await_success();
        packet.bytes.insert(packet.bytes.end(), chunk.body.begin(), chunk.body.end());
      }
    }
    if (packet.bytes.size() != size) hang_up(Kind::protocol, "the server's reply is not as long as it announced");
    return packet;
  }

  void reset() override {
    discard_answers();
    call(encode(Type::reset));
  }

 private:
  /// The answer lasts until the next one arrives.
  Message call(const Bytes& request) {
    post(request);
    while (unanswered_ > 1) await_success();
    return await_success();
  }

  void post(const Bytes& request) {
    if (ended_) throw DeviceError(*ended_);
    while (unanswered_ >= kWindow) await_success();
    // The window is below the socket's limit, but ZeroMQ learns late that its queue has drained, so a send that would
    // not wait can fail on a healthy connection.
    if (!despite_signals([&] { return socket_.send(zmq::buffer(request), zmq::send_flags::none); })) give_up();
    ++unanswered_;
  }

  Message await_success() {
    const Message answer = await_answer();
    if (answer.header.type == Type::done) return answer;
    // A server that has restarted never saw the earlier requests, so their answers would be awaited in vain.
    if (answer.header.first == static_cast<std::uint64_t>(Kind::lost)) hang_up(Kind::lost, text_of(answer));
    // The requests behind a failed one fail for the same cause.
    const zmq::message_t failure = std::move(frame_);
    discard_answers();
    raise(decode(bytes_in(failure)));
  }

  void discard_answers() {
    while (unanswered_ > 0 && !ended_) await_answer();
  }

  /// Counts silent periods and not the time, so that a client that was itself suspended does not blame the server.
  Message await_answer() {
    for (int silent = 0; silent < kMissedHeartbeats;) {
      if (!despite_signals([&] { return socket_.recv(frame_); })) {
        ++silent;
        continue;
      }
      silent = 0;
      heard_ = true;
      const Message message = decode_or_hang_up();
      if (message.header.type == Type::heartbeat) continue;
      if (message.header.type > Type::heartbeat) hang_up(Kind::protocol, "the server sent a request");
      --unanswered_;
      return message;
    }
    give_up();
  }

  Message decode_or_hang_up() {
    try {
      return decode(bytes_in(frame_));
    } catch (const DeviceError& error) {
      hang_up(Kind::protocol, error.what());
    }
  }

  [[noreturn]] void give_up() {
    if (heard_) hang_up(Kind::lost, "the server has stopped answering");
    hang_up(Kind::absent, "no server answers; start `starling serve`, and check that both sides' keys match");
  }

  [[noreturn]] void hang_up(Kind kind, std::string_view cause) {
    ended_.emplace(kind, fmt::format("{}: {}", endpoint_, cause));
    throw DeviceError(*ended_);
  }

  const std::string endpoint_;
  const std::size_t chunk_bytes_;
  zmq::context_t context_;
  zmq::socket_t socket_ = make_socket(context_, zmq::socket_type::dealer);
  zmq::message_t frame_;
  std::size_t unanswered_ = 0;
  bool heard_ = false;
  std::optional<DeviceError> ended_;
};

}  // namespace

std::unique_ptr<Transport> connect(std::string_view card, const DeviceOptions& options) {
  const SimulationOptions& simulation = options.simulation;
  if (!simulation.card_folders.empty() || simulation.assertions || !simulation.waves.path.empty() ||
      !simulation.coverage.empty()) {
    throw InputError(
        "card folders, assertions and waves belong to the process that runs the RTL: give them to `serve`");
  }
  check_card_name(card);
  return std::make_unique<Client>(card, options);
}

}  // namespace starling::remote
