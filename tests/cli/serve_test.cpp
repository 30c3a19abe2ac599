#include <gtest/gtest.h>

#include "tests/support/cards.hpp"
#include "tests/support/files.hpp"
#include "tests/support/server_process.hpp"

namespace starling::test {
namespace {

TEST(ServeCommand, GivesWhatTheSimulatorInProcessGives) {
  ServerProcess server;
  const process::Result remote = run_starling({"hash", "-", "--device", server.endpoint()}, "a\nbb\n");
  EXPECT_EQ(remote.exit_code, 0) << remote.errors;
  EXPECT_EQ(remote.output, run_starling({"hash", "-"}, "a\nbb\n").output);
  EXPECT_EQ(server.stop(), 0);
  EXPECT_FALSE(std::filesystem::exists(server.endpoint().substr(6)));
}

TEST(ServeCommand, ItsDeathOrFreezingEndsTheJob) {
  const auto payload = random_bytes(1'000'000);
  for (const int signal : {SIGKILL, SIGSTOP}) {
    const TempDir folder;
    const ServerProcess server({"--bind", "ipc://" + (folder / "socket").string()});
    Device device("unruly", {.endpoint = server.endpoint()});
    Job job = device.submit(echo(payload, Fault::dawdle));  // it would take minutes
    EXPECT_FALSE(job.ended_within(std::chrono::milliseconds(50)));
    server.signal(signal);
    EXPECT_EQ(kind_of_failure([&] { job.wait(); }), DeviceError::Kind::lost);
    server.signal(SIGKILL);
  }
}

}  // namespace
}  // namespace starling::test
