// Processes that die, freeze, restart, or run out of disk.
#include <fcntl.h>
#include <gmock/gmock.h>

#include <boost/process/extend.hpp>
#include <thread>

#include "host/formats/descriptor.hpp"
#include "starling/map/bloom.hpp"
#include "tests/faults/wire.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/files.hpp"
#include "tests/support/server_process.hpp"

namespace starling::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
namespace bp = boost::process;
namespace fs = std::filesystem;

/// The limit is only there so that a failure ends.
bool eventually(const std::function<bool()>& holds) {
  for (int i = 0; i < 6000 && !holds(); ++i) std::this_thread::sleep_for(10ms);
  return holds();
}

bool echoes_on(const std::string& endpoint) {
  const auto payload = random_bytes(10'000);
  return Device("unruly", {.endpoint = endpoint}).submit(echo(payload)).wait().payload == payload;
}

TEST(ServerFault, ARestartInMidJobIsALossAndNeverAWrongReply) {
  const TempDir folder;
  const std::vector<std::string> arguments = {"--bind", "ipc://" + (folder / "socket").string()};
  std::optional<ServerProcess> server(arguments);
  Device busy("unruly", {.endpoint = server->endpoint()});
  Device idle("unruly", {.endpoint = server->endpoint()});
  const auto payload = random_bytes(4'000'000);
  Job job = busy.submit(echo(payload, Fault::dawdle));
  EXPECT_FALSE(job.ended_within(50ms));
  server->signal(SIGKILL);
  server.emplace(arguments);

  EXPECT_EQ(kind_of_failure([&] { job.wait(); }), DeviceError::Kind::lost);
  // Its card is gone with all that it had loaded, and a fresh one must not stand in for it.
  EXPECT_EQ(kind_of_failure([&] { idle.submit({}).wait(); }), DeviceError::Kind::lost);
  EXPECT_TRUE(echoes_on(server->endpoint()));
}

TEST(ServerFault, OneThatThawsServesAgainButNotTheClientThatGaveUp) {
  const ServerProcess server({"--bind", "tcp://127.0.0.1:*"});
  Device device("unruly", {.endpoint = server.endpoint()});
  server.signal(SIGSTOP);
  int status = 0;
  ::waitpid(server.pid(), &status, WUNTRACED);
  EXPECT_EQ(kind_of_failure([&] { device.submit({}).wait(); }), DeviceError::Kind::lost);
  server.signal(SIGCONT);
  EXPECT_EQ(kind_of_failure([&] { device.submit({}).wait(); }), DeviceError::Kind::lost);
  EXPECT_TRUE(echoes_on(server.endpoint()));
}

TEST(ServerFault, ASlowJobOutlastsTheHeartbeatLimitAndCtrlCEndsIt) {
  ServerProcess server;
  Device device("unruly", {.endpoint = server.endpoint()});
  const auto payload = random_bytes(4'000'000);
  Job job = device.submit(echo(payload, Fault::dawdle));  // it would take an hour
  EXPECT_FALSE(job.ended_within(remote::kHeartbeatPeriod * (remote::kMissedHeartbeats + 3)));
  server.signal(SIGINT);
  EXPECT_EQ(kind_of_failure([&] { job.wait(); }), DeviceError::Kind::lost);
  EXPECT_TRUE(eventually([&] { return !fs::exists(server.endpoint().substr(6)); }));
}

TEST(ClientFault, AKilledClientsCardIsFreedAndNobodySeesItsFilter) {
  const ServerProcess server;
  const auto threads = [&] { return process_status(server.pid(), "Threads:"); };
  const std::uint64_t idle = threads();
  bp::child client(kProgram, "score", "--synthetic", "100000", "--device", server.endpoint(), bp::std_out > bp::null);
  ASSERT_TRUE(eventually([&] { return threads() > idle; }));
  std::this_thread::sleep_for(200ms);
  client.terminate();
  EXPECT_TRUE(eventually([&] { return threads() == idle; }));

  Device next("bloom", {.endpoint = server.endpoint()});
  EXPECT_EQ(next.read_engine(map::bloom::kRegLoaded), 0);
  EXPECT_EQ(kind_of_failure([&] { next.submit({.payload = random_bytes(64)}).wait(); }), DeviceError::Kind::rejected);
  const auto work = generate("bloom", 1, 1000);
  work->run(next);
  EXPECT_NO_THROW(work->check());
}

STARLING_ON_BOTH_TRANSPORTS(Outputs);

class OutputFolder {
 public:
  explicit OutputFolder(std::string_view transport) {
    if (transport == "zmq") arguments.insert(arguments.end(), {"--device", server_.emplace().endpoint()});
  }

  void expect_untouched() const {
    EXPECT_EQ(read_file(output), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_.path()), {}), 1);
  }

 private:
  TempDir folder_;
  std::optional<Server> server_;

 public:
  const fs::path output = folder_.write("out", "old");
  std::vector<std::string> arguments = {"score", "--flags", output, "--synthetic"};
};

/// A limit on the size of files stands in for a full disk: writes past it fail in the same way.
process::Result run_with_little_disk(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"-c", R"(trap '' XFSZ; ulimit -f 4; exec "$@")", "sh", kProgram});
  return process::run({.program = "sh", .arguments = arguments, .time_limit = 5min});
}

std::vector<std::string> with_documents(std::vector<std::string> arguments, const char* count) {
  arguments.insert(arguments.begin() + 4, count);
  return arguments;
}

TEST_P(Outputs, AFullDiskIsAnErrorAndLeavesTheOldFile) {
  const OutputFolder folder(GetParam());
  const process::Result result = run_with_little_disk(with_documents(folder.arguments, "3"));
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.errors, HasSubstr(folder.output.string()));
  folder.expect_untouched();
}

TEST_P(Outputs, CtrlCLeavesTheOldFile) {
  const OutputFolder folder(GetParam());
  // A shell makes its background jobs, and so these tests, ignore SIGINT.
  bp::child run(
      kProgram, with_documents(folder.arguments, "100000"), bp::std_out > bp::null,
      bp::extend::on_exec_setup = [](auto&) { std::signal(SIGINT, SIG_DFL); });
  ASSERT_TRUE(eventually([&] { return process_status(run.id(), "Threads:") > 1; }));
  std::this_thread::sleep_for(100ms);
  ::kill(run.id(), SIGINT);
  run.wait();
  EXPECT_EQ(run.native_exit_code(), SIGINT);
  folder.expect_untouched();
}

const std::vector<std::string> kRegress = {"regress",  "--card", "murmur", "--board",
                                           "nitefury", "--fast", "--size", "1"};

TEST(RegressFault, AFullDiskLeavesTheOldReport) {
  for (const char* flag : {"--junit", "--report", "--results"}) {
    const OutputFolder folder("sim");
    std::vector<std::string> arguments = kRegress;
    arguments.insert(arguments.end(), {"--seeds", "40", flag, folder.output});
    const process::Result result = run_with_little_disk(arguments);
    EXPECT_EQ(result.exit_code, 2) << flag;
    EXPECT_THAT(result.errors, HasSubstr(folder.output.string()));
    folder.expect_untouched();
  }
}

TEST(RegressFault, CtrlCSaysWhatRanAndWritesNoReport) {
  const OutputFolder folder("sim");
  bp::ipstream output;
  bp::child run(kProgram, kRegress, "--seeds", "50000", "--junit", folder.output.string(), bp::std_out > output);
  ASSERT_TRUE(eventually([&] { return process_status(run.id(), "Threads:") > 2; }));
  ::kill(run.id(), SIGINT);
  EXPECT_THAT(std::string(std::istreambuf_iterator<char>(output), {}), HasSubstr("Not started"));
  run.wait();
  EXPECT_EQ(run.native_exit_code(), SIGINT);
  folder.expect_untouched();
}

TEST(LongRun, ShowsTheTimeLeftOnATerminal) {
  const formats::Descriptor terminal(::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK));
  ASSERT_EQ(::unlockpt(terminal.get()), 0);
  const bp::child run(kProgram, kRegress, "--seeds", "50000", "--threads", "1", bp::std_out > bp::null,
                      bp::std_err > std::string(::ptsname(terminal.get())));
  std::string shown;
  EXPECT_TRUE(eventually([&] {
    for (char letter = 0; ::read(terminal.get(), &letter, 1) == 1;) shown += letter;
    return shown.find("s left") != std::string::npos;
  }));
}

}  // namespace
}  // namespace starling::test
