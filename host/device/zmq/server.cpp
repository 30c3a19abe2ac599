#include "starling/server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <thread>
#include <zmq_addon.hpp>

#include "host/device/work_queue.hpp"
#include "host/device/zmq/endpoint.hpp"
#include "host/device/zmq/keys.hpp"
#include "host/device/zmq/session.hpp"
#include "host/device/zmq/socket.hpp"

namespace starling {
namespace remote {
namespace {

constexpr std::size_t kMaxClients = 32;
constexpr const char* kAnswers = "inproc://answers";
constexpr const char* kZap = "inproc://zeromq.zap.01";

std::vector<zmq::message_t> receive_parts(zmq::socket_t& socket) {
  std::vector<zmq::message_t> parts;
  (void)zmq::recv_multipart(socket, std::back_inserter(parts), zmq::recv_flags::dontwait);
  return parts;
}

/// Runs one client's session, so that a long job holds up neither heartbeats nor other clients. It posts each answer
/// to the loop as {number, whether the session goes on, answer}.
class Worker {
 public:
  Worker(zmq::context_t& context, std::uint64_t serial, std::string peer, SimulationOptions options)
      : number(serial), client(std::move(peer)), thread_([this, &context, settings = std::move(options)] {
          run(context, settings);
          finished = true;
        }) {}
  ~Worker() { dismiss(); }

  void dismiss() {
    dismissed = true;
    abandon_.request_stop();
    requests.close();
  }

  const std::uint64_t number;
  const std::string client;
  WorkQueue<zmq::message_t> requests;
  std::atomic<bool> finished = false;
  // Only the loop touches these.
  std::deque<zmq::message_t> outbox;
  std::size_t unanswered = 0;
  bool dismissed = false;

 private:
  void run(zmq::context_t& context, const SimulationOptions& options) try {
    zmq::socket_t answers = make_socket(context, zmq::socket_type::push);
    answers.connect(kAnswers);
    Session session(options, abandon_.get_token());
    while (const auto request = requests.pop()) {
      const Bytes answer = session.answer(bytes_in(*request));
      const bool goes_on = session.has_card();
      despite_signals([&] { return answers.send(zmq::buffer(&number, sizeof number), zmq::send_flags::sndmore); });
      despite_signals([&] { return answers.send(zmq::buffer(&goes_on, sizeof goes_on), zmq::send_flags::sndmore); });
      despite_signals([&] { return answers.send(zmq::buffer(answer)); });
    }
  } catch (const zmq::error_t&) {
    // The server is shutting down, or out of sockets. Either way the client's heartbeats stop.
  }

  std::stop_source abandon_;
  std::jthread thread_;
};

}  // namespace
}  // namespace remote

using namespace remote;

class Server::Loop {
 public:
  explicit Loop(const ServerOptions& options)
      : simulation_(options.simulation), place_(options.endpoint, !options.keys.empty()) {
    answers_.bind(kAnswers);
    zap_.bind(kZap);
    clients_.set(zmq::sockopt::router_mandatory, true);
    clients_.set(zmq::sockopt::tcp_keepalive, 1);
    clients_.set(zmq::sockopt::ipv6, place_.endpoint().find('[') != std::string::npos);
    if (!options.keys.empty()) {
      const Keys keys = read_keys(options.keys);
      trusted_ = keys.peers;
      clients_.set(zmq::sockopt::curve_server, true);
      clients_.set(zmq::sockopt::curve_secretkey, keys.secret);
    }
    try {
      clients_.bind(place_.endpoint());
    } catch (const zmq::error_t& error) {
      throw InputError(fmt::format("{}: cannot listen: {}", place_.endpoint(), error.what()));
    }
    place_.make_private();
    endpoint = clients_.get(zmq::sockopt::last_endpoint);
    thread_ = std::jthread([this] { run(); });
  }

  ~Loop() { context_.shutdown(); }

  std::string endpoint;

 private:
  void run() {
    auto next_heartbeat = std::chrono::steady_clock::now();
    for (;;) {
      try {
        std::array<zmq::pollitem_t, 3> items = {
            {{clients_, 0, ZMQ_POLLIN, 0}, {answers_, 0, ZMQ_POLLIN, 0}, {zap_, 0, ZMQ_POLLIN, 0}}};
        zmq::poll(items, kHeartbeatPeriod / 4);
        if (items[0].revents != 0) take_request();
        if (items[1].revents != 0) take_answer();
        if (items[2].revents != 0) authenticate();
        const bool beat = std::chrono::steady_clock::now() >= next_heartbeat;
        if (beat) next_heartbeat = std::chrono::steady_clock::now() + kHeartbeatPeriod;
        for (Worker& worker : workers_) flush(worker, beat);
        workers_.remove_if([](const Worker& worker) { return worker.finished.load(); });
      } catch (const zmq::error_t& error) {
        if (error.num() == ETERM) return;
      }
    }
  }

  void take_request() {
    std::vector<zmq::message_t> parts = receive_parts(clients_);
    if (parts.empty()) return;
    const std::string client = parts[0].to_string();
    try {
      if (parts.size() != 2) throw DeviceError(DeviceError::Kind::protocol, "a message has more than one frame");
      Worker& worker = worker_for(client, parts[1]);
      if (++worker.unanswered > kWindow) {
        worker.dismiss();
        throw DeviceError(DeviceError::Kind::protocol, "the client has too many requests unanswered");
      }
      worker.requests.push(std::move(parts[1]));
    } catch (const std::exception& error) {
      send(client, zmq::buffer(encode_failure(error)));
    }
  }

  Worker& worker_for(const std::string& client, const zmq::message_t& request) {
    for (Worker& worker : workers_) {
      if (worker.client == client && !worker.dismissed) return worker;
    }
    if (decode(bytes_in(request)).header.type != Type::open) {
      throw DeviceError(DeviceError::Kind::lost, "the server has no card for this client: it may have restarted");
    }
    if (workers_.size() >= kMaxClients) {
      throw DeviceError(DeviceError::Kind::absent, fmt::format("the server has its {} clients already", kMaxClients));
    }
    SimulationOptions options = simulation_;
    if (++served_ > 1 && !options.waves.path.empty()) {
      options.waves.path.replace_extension(fmt::format("{}{}", served_, options.waves.path.extension().string()));
    }
    return workers_.emplace_back(context_, served_, client, std::move(options));
  }

  void take_answer() {
    std::vector<zmq::message_t> parts = receive_parts(answers_);
    if (parts.empty()) return;
    std::uint64_t number = 0;
    std::memcpy(&number, parts[0].data(), sizeof number);
    const auto worker = std::ranges::find(workers_, number, &Worker::number);
    if (worker == workers_.end()) return;
    worker->outbox.push_back(std::move(parts[2]));
    flush(*worker, false);
    if (!*parts[1].data<bool>()) worker->dismiss();
  }

  /// A heartbeat also finds a client that has gone: its send fails.
  void flush(Worker& worker, bool beat) {
    if (worker.dismissed) return;
    try {
      while (!worker.outbox.empty()) {
        if (!send(worker.client, zmq::buffer(worker.outbox.front().data(), worker.outbox.front().size()))) return;
        worker.outbox.pop_front();
        --worker.unanswered;
      }
      if (beat) send(worker.client, zmq::buffer(encode(Type::heartbeat)));
    } catch (const zmq::error_t& error) {
      if (error.num() != EHOSTUNREACH) throw;
      worker.dismiss();
    }
  }

  /// False if the client is not reading.
  bool send(const std::string& client, zmq::const_buffer message) {
    return clients_.send(zmq::buffer(client), zmq::send_flags::sndmore | zmq::send_flags::dontwait) &&
           despite_signals([&] { return clients_.send(message, zmq::send_flags::dontwait); });
  }

  /// ZeroMQ RFC 27. CURVE alone proves the server to the client; this admits only the clients in the key file.
  void authenticate() {
    constexpr std::size_t kRequestId = 1;
    constexpr std::size_t kClientKey = 6;
    const std::vector<zmq::message_t> request = receive_parts(zap_);
    if (request.size() <= kRequestId) return;
    std::array<char, 41> key{};
    if (request.size() > kClientKey && request[kClientKey].size() == 32) {
      zmq_z85_encode(key.data(), request[kClientKey].data<std::uint8_t>(), 32);
    }
    const std::string_view status = std::ranges::count(trusted_, key.data()) > 0 ? "200" : "400";
    const std::array<zmq::const_buffer, 6> reply = {zmq::str_buffer("1.0"),
                                                    zmq::buffer(request[kRequestId].data(), request[kRequestId].size()),
                                                    zmq::buffer(status)};
    zmq::send_multipart(zap_, reply);
  }

  const SimulationOptions simulation_;
  const ListeningPlace place_;
  std::vector<std::string> trusted_;
  zmq::context_t context_;
  zmq::socket_t clients_ = make_socket(context_, zmq::socket_type::router);
  zmq::socket_t answers_ = make_socket(context_, zmq::socket_type::pull);
  zmq::socket_t zap_ = make_socket(context_, zmq::socket_type::rep);
  std::list<Worker> workers_;
  std::uint64_t served_ = 0;
  std::jthread thread_;
};

Server::Server(const ServerOptions& options) : loop_(std::make_unique<Loop>(options)) {}
Server::~Server() = default;
const std::string& Server::endpoint() const { return loop_->endpoint; }

}  // namespace starling
