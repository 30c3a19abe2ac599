// A client or a server that breaks the protocol.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <thread>
#include <zmq_addon.hpp>

#include "host/device/framing.hpp"
#include "starling/map/bloom.hpp"
#include "tests/faults/wire.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/files.hpp"
#include "tests/support/server_process.hpp"

namespace starling::test {
namespace {

using remote::encode;
using remote::Type;
using testing::HasSubstr;
using Kind = DeviceError::Kind;

void expect_right_job(Device& device, std::string_view engine = "murmur", std::uint64_t seed = 1) {
  const auto work = generate(engine, seed, 200);
  work->run(device);
  EXPECT_NO_THROW(work->check());
}

void expect_still_serving(const std::string& endpoint) {
  Device device("murmur", {.endpoint = endpoint});
  expect_right_job(device);
}

TEST(BadClient, EachMalformedRequestIsRefusedWithItsCause) {
  const Server server;
  RawClient client(server.endpoint());
  ASSERT_EQ(client.open("unruly"), "");
  const std::vector<std::pair<remote::Bytes, const char*>> requests = {
      {{}, "not of Starling's protocol"},
      {random_bytes(23), "not of Starling's protocol"},
      {of_another_version(encode(Type::read)), "version 99"},
      {encode(static_cast<Type>(500)), "unknown type"},
      {encode(Type::heartbeat), "sent an answer"},
      {encode(Type::open), "wrong size"},
      {encode(Type::read, 1ULL << 32), "32 bits"},
      {encode(Type::read, 2), "multiple of 4"},
      {encode(Type::data, 0, 0, random_bytes(5)), "outside a packet"},
      {encode(Type::receive), "no reply is due"},
      {encode(Type::fetch, 1, 1), "out of range"},
      {encode(Type::start, 0), "a packet holds"},
  };
  for (const auto& [frame, cause] : requests) EXPECT_THAT(client.refusal_of(frame), HasSubstr(cause));
  client.post(encode(Type::read), zmq::send_flags::sndmore);
  EXPECT_THAT(client.refusal_of({}), HasSubstr("more than one frame"));

  EXPECT_EQ(client.refusal_of(encode(Type::read)), "");
  expect_still_serving(server.endpoint());
}

TEST(BadClient, CannotNameAPath) {
  const Server server;
  EXPECT_THAT(RawClient(server.endpoint()).open("../cards/unruly"), HasSubstr("not a card's name"));
}

TEST(BadClient, MoreDataThanAnnouncedIsRefused) {
  const Server server;
  RawClient client(server.endpoint());
  ASSERT_EQ(client.open("unruly"), "");
  ASSERT_EQ(client.refusal_of(encode(Type::start, 8192)), "");
  EXPECT_NE(client.refusal_of(encode(Type::data, 0, 0, random_bytes(8193))), "");
}

TEST(BadClient, OversizedFramesAndRequestsCostTheServerNoMemory) {
  const ServerProcess server;
  expect_still_serving(server.endpoint());
  const std::uint64_t peak_kib = process_status(server.pid(), "VmHWM:");
#ifndef STARLING_SANITIZED  // a sanitizer's shadow memory counts against the cap
  const rlim_t cap = (process_status(server.pid(), "VmData:") << 10) + (48 << 20);
  const rlimit limit{cap, cap};
  ASSERT_EQ(::prlimit(server.pid(), RLIMIT_DATA, &limit, nullptr), 0);
#endif

  RawClient client(server.endpoint());
  ASSERT_EQ(client.open("unruly"), "");
  EXPECT_THAT(client.refusal_of(encode(Type::start, 1ULL << 40)), HasSubstr("a packet holds"));
  EXPECT_THAT(client.refusal_of(encode(Type::fetch, 0, 1ULL << 40)), HasSubstr("out of range"));
  EXPECT_EQ(client.refusal_of(encode(Type::start, sim::kMaxPacketBytes)), "");
  EXPECT_TRUE(client.is_dropped_for(remote::Bytes(64 << 20)));
  EXPECT_LT(process_status(server.pid(), "VmHWM:"), peak_kib + (32 << 10));
  expect_still_serving(server.endpoint());
}

TEST(BadClient, OneThatRunsPastTheWindowIsDismissed) {
  const Server server;
  RawClient client(server.endpoint());
  ASSERT_EQ(client.open("unruly"), "");
  const std::vector<std::byte> payload(100'000);
  const Frame header = make_header(echo(payload, Fault::dawdle), 1);
  ASSERT_EQ(client.refusal_of(encode(Type::start, sizeof header + payload.size())), "");
  ASSERT_EQ(client.refusal_of(encode(Type::data, 0, 0, remote::bytes_of(header))), "");
  client.post(encode(Type::data, 0, 0, payload));
  for (std::size_t i = 0; i < remote::kWindow; ++i) client.post(encode(Type::read));
  EXPECT_THAT(client.refusal(), HasSubstr("too many requests"));
  expect_still_serving(server.endpoint());
}

/// Answers as a good server would, until the first request of the given type.
class MockServer {
 public:
  MockServer(Type trigger, remote::Bytes answer) {
    socket_.set(zmq::sockopt::linger, 0);
    socket_.bind(endpoint);
    thread_ = std::jthread([this, trigger, bad = std::move(answer)] {
      try {
        for (std::vector<zmq::message_t> parts; zmq::recv_multipart(socket_, std::back_inserter(parts));
             parts.clear()) {
          const remote::Header request = remote::decode({parts[1].data<std::byte>(), parts[1].size()}).header;
          const bool asks_version = request.first == map::shell::kRegVersion;
          const remote::Bytes good = encode(Type::done, asks_version ? map::shell::kVersion : map::shell::kIdentity);
          socket_.send(parts[0], zmq::send_flags::sndmore);
          socket_.send(zmq::buffer(request.type == trigger ? bad : good));
        }
      } catch (const zmq::error_t&) {
        // shut down
      }
    });
  }
  ~MockServer() { context_.shutdown(); }

 private:
  TempDir folder_;

 public:
  const std::string endpoint = "ipc://" + (folder_ / "socket").string();

 private:
  zmq::context_t context_;
  zmq::socket_t socket_{context_, zmq::socket_type::router};
  std::jthread thread_;
};

TEST(BadServer, EachMalformedAnswerIsAProtocolError) {
  const sim::JobTiming timing;
  const std::vector<std::tuple<Type, remote::Bytes, const char*>> answers = {
      {Type::open, of_another_version(encode(Type::done)), "version 99"},
      {Type::open, random_bytes(40), "not of Starling's protocol"},
      {Type::start, encode(Type::open), "sent a request"},
      {Type::start, encode(Type::failed, 77), ""},
      {Type::receive, encode(Type::done, 64), "wrong size"},
      {Type::receive, encode(Type::done, 1ULL << 40, 0, remote::bytes_of(timing)), "oversized"},
      {Type::receive, encode(Type::done, 64, 0, remote::bytes_of(timing)), "not as long as it announced"},
      {Type::receive, encode(Type::done, 0, 0, remote::bytes_of(timing)), "shorter than a trailer"},
  };
  for (const auto& [trigger, answer, cause] : answers) {
    const MockServer server(trigger, answer);
    const auto error = failure_of([&] { Device("unruly", {.endpoint = server.endpoint}).submit({}).wait(); });
    ASSERT_TRUE(error) << cause;
    EXPECT_EQ(error->kind(), Kind::protocol) << error->what();
    EXPECT_THAT(error->what(), HasSubstr(cause));
  }
}

TEST(BadServer, AnOversizedFrameEndsTheJob) {
  const MockServer server(Type::receive, remote::Bytes(8 << 20));
  Device device("unruly", {.endpoint = server.endpoint});
  EXPECT_EQ(kind_of_failure([&] { device.submit({}).wait(); }), Kind::lost);
}

TEST(LiveServer, IsNotTakenForLostUnderARushOfSmallMessages) {
  const Server server;
  Device device("unruly", {.endpoint = server.endpoint(), .chunk_bytes = 1});
  const auto payload = random_bytes(100);
  for (int job = 0; job < 100; ++job) ASSERT_EQ(device.submit(echo(payload)).wait().payload, payload);
}

STARLING_ON_BOTH_TRANSPORTS(Neighbours);

TEST_P(Neighbours, AStallForgetsTheFilterAndTheNextJobIsRight) {
  Device device = open("bloom", {.conditions = {.hang_job = 2, .hang_cycle = 10}});
  EXPECT_EQ(kind_of_failure([&] { generate("bloom", 3, 200)->run(device); }), Kind::stalled);
  EXPECT_EQ(device.read_engine(map::bloom::kRegLoaded), 0);
  expect_right_job(device, "bloom");
}

TEST_P(Neighbours, TwoAtOnceKeepTheirOwnFilters) {
  const Server server;
  const DeviceOptions options{.endpoint = std::string_view(GetParam()) == "zmq" ? server.endpoint() : "sim"};
  const auto client = [&](std::uint64_t first_seed) {
    Device device("bloom", options);
    EXPECT_EQ(device.read_engine(map::bloom::kRegLoaded), 0);
    for (std::uint64_t seed = first_seed; seed < first_seed + 4; ++seed) expect_right_job(device, "bloom", seed);
  };
  const std::jthread other(client, 100);
  client(200);
}

}  // namespace
}  // namespace starling::test
