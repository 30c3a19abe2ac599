#include <csignal>
#include <ostream>

#include "host/cli/device_flags.hpp"
#include "starling/server.hpp"

namespace starling::cli {
namespace {

class Serve final : public Command {
 public:
  Flags flags() override {
    Flags flags = {
        {"--bind", "ENDPOINT", &options_.endpoint, "ipc://PATH or tcp://HOST:PORT (default: a private ipc socket)"},
        {"--keys", "FILE", &options_.keys, "The server's CURVE keys, which tcp beyond loopback needs"},
        {"--new-keys", "DIR", &new_keys_, "Write server.key and client.key into DIR, and exit"},
    };
    add_simulation_flags(flags, options_.simulation);
    return flags;
  }

  Exit run(Console& console) override {
    report::Report report;
    if (!new_keys_.empty()) {
      write_key_files(new_keys_);
      report.section("")
          .add("server_keys", "For serve --keys", (new_keys_ / "server.key").string())
          .add("client_keys", "For a client's --keys", (new_keys_ / "client.key").string());
      console.print(report);
      return Exit::done;
    }

    // Blocked before any thread starts, so that only sigwait sees them and the socket and waves are closed properly.
    sigset_t stops;
    sigemptyset(&stops);
    for (const int stop : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&stops, stop);
    pthread_sigmask(SIG_BLOCK, &stops, nullptr);

    const Server server(options_);
    report.section("").add("endpoint", "", server.endpoint());
    console.print(report, [&](std::ostream& out) { out << server.endpoint() << '\n'; });
    int received = 0;
    sigwait(&stops, &received);
    pthread_sigmask(SIG_UNBLOCK, &stops, nullptr);  // a second Ctrl-C does not wait for the jobs
    return Exit::done;
  }

 private:
  ServerOptions options_;
  std::filesystem::path new_keys_;
};

const Registration<Serve> registration("serve", "Serve simulated cards over ZeroMQ");

}  // namespace
}  // namespace starling::cli
