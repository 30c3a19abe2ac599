#include <gmock/gmock.h>

#include <zmq.hpp>

#include "host/device/zmq/endpoint.hpp"
#include "host/device/zmq/protocol.hpp"
#include "tests/support/cards.hpp"
#include "tests/support/files.hpp"

namespace starling::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

bool echoes(const DeviceOptions& options) {
  const auto payload = random_bytes(1'500'000);
  return Device("unruly", options).submit(echo(payload)).wait().payload == payload;
}

/// The text of the server's answer to one frame.
std::string answer_to(const Server& server, const remote::Bytes& frame) {
  zmq::context_t context;
  zmq::socket_t socket(context, zmq::socket_type::dealer);
  socket.set(zmq::sockopt::rcvtimeo, 20'000);
  socket.set(zmq::sockopt::linger, 0);
  socket.connect(server.endpoint());
  socket.send(zmq::buffer(frame));
  zmq::message_t answer;
  return socket.recv(answer) ? answer.to_string().substr(sizeof(remote::Header)) : "no answer";
}

TEST(Server, ListensInPrivateAndTidiesUp) {
  fs::path socket;
  {
    const Server server;
    ASSERT_THAT(server.endpoint(), testing::StartsWith("ipc://"));
    socket = server.endpoint().substr(6);
    EXPECT_EQ(fs::status(socket.parent_path()).permissions(), fs::perms::owner_all);
    EXPECT_EQ(fs::status(socket).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  }
  EXPECT_FALSE(fs::exists(socket.parent_path()));
}

TEST(Server, PicksAPortOnLoopback) { EXPECT_TRUE(echoes({.endpoint = Server({"tcp://localhost:*"}).endpoint()})); }

TEST(Server, NeverReplacesAFileOrAnotherServer) {
  const TempDir folder;
  const auto file = folder.write("notes", "mine");
  EXPECT_THROW(Server({"ipc://" + file.string()}), InputError);
  EXPECT_EQ(read_file(file), "mine");

  const Server first({"ipc://" + (folder / "socket").string()});
  EXPECT_THAT([&] { Server({first.endpoint()}); }, ThrowsMessage<InputError>(HasSubstr("already")));
  EXPECT_TRUE(echoes({.endpoint = first.endpoint()}));
}

// Only the text is judged here: nothing binds or connects.
TEST(Endpoint, BeyondLoopbackNeedsKeys) {
  for (const char* endpoint : {"tcp://*:1", "tcp://0.0.0.0:1", "tcp://127.example.invalid:1", "tcp://[::]:1"}) {
    EXPECT_THAT([&] { (void)remote::vet_endpoint(endpoint, false); }, ThrowsMessage<InputError>(HasSubstr("CURVE")));
    EXPECT_EQ(remote::vet_endpoint(endpoint, true), endpoint);
  }
  for (const char* endpoint : {"ipc://@abstract", "ipc://", "udp://127.0.0.1:1", "tcp://127.0.0.1", "simulator"}) {
    EXPECT_THROW((void)remote::vet_endpoint(endpoint, true), InputError) << endpoint;
  }
}

TEST(Server, WithKeysAdmitsOnlyItsOwnClients) {
  const TempDir folder;
  write_key_files(folder / "ours");
  write_key_files(folder / "other");
  EXPECT_THROW(write_key_files(folder / "ours"), InputError);
  EXPECT_EQ(fs::status(folder / "ours/server.key").permissions(), fs::perms::owner_read | fs::perms::owner_write);

  const Server server({"tcp://127.0.0.1:*", folder / "ours/server.key"});
  const std::string ours = read_file(folder / "ours/client.key");
  const std::string other = read_file(folder / "other/client.key");
  const auto stranger = folder.write("stranger", other.substr(0, other.find('\n')) + ours.substr(ours.find('\n')));
  for (const fs::path& keys : {stranger, fs::path()}) {
    EXPECT_EQ(kind_of_failure([&] { echoes({.endpoint = server.endpoint(), .keys = keys}); }),
              DeviceError::Kind::absent);
  }
  EXPECT_TRUE(echoes({.endpoint = server.endpoint(), .keys = folder / "ours/client.key", .chunk_bytes = 1 << 20}));
}

TEST(Server, NamesTheLineOfABadKeyFile) {
  const TempDir folder;
  EXPECT_THAT([&] { Server({.keys = folder.write("k", "\nsecret short\n")}); },
              ThrowsMessage<InputError>(testing::ContainsRegex("k.*2")));
}

TEST(Server, GivesEachClientAFreshCard) {
  const Server server;
  Device first("unruly", {.endpoint = server.endpoint()});
  first.write32(map::shell::kRegScratch, 5);
  for (int i = 0; i < 40; ++i) {
    ASSERT_EQ(Device("unruly", {.endpoint = server.endpoint()}).read32(map::shell::kRegScratch), 0);
  }
  EXPECT_EQ(first.read32(map::shell::kRegScratch), 5);
}

TEST(Server, AnswersNonsenseWithItsCause) {
  const Server server;
  EXPECT_THAT(answer_to(server, random_bytes(100)), HasSubstr("not of Starling's protocol"));
  remote::Bytes future = remote::encode(remote::Type::open);
  future[offsetof(remote::Header, version)] = std::byte{99};
  EXPECT_THAT(answer_to(server, future), HasSubstr("version 99"));
  EXPECT_THAT(answer_to(server, remote::encode(remote::Type::read)), HasSubstr("no card"));
  EXPECT_TRUE(echoes({.endpoint = server.endpoint()}));
}

TEST(Client, ReportsAServerThatIsAbsentOrGone) {
  auto server = std::make_unique<Server>();
  const DeviceOptions options{.endpoint = server->endpoint()};
  Device device("unruly", options);
  server.reset();
  EXPECT_EQ(kind_of_failure([&] { device.submit({}).wait(); }), DeviceError::Kind::lost);
  EXPECT_EQ(kind_of_failure([&] { Device("unruly", options); }), DeviceError::Kind::absent);
}

}  // namespace
}  // namespace starling::test
