#include "host/process/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/search_path.hpp>
#include <boost/process/start_dir.hpp>
#include <csignal>
#include <fstream>
#include <future>
#include <sstream>

#include "starling/error.hpp"

namespace starling::process {
namespace {

namespace bp = boost::process;

/// A child's stream, in memory. Unlike a pipe it never fills, and no grandchild can hold it open.
class Stream {
 public:
  Stream() : descriptor_(::memfd_create("starling", MFD_CLOEXEC)) {
    if (descriptor_ < 0) throw std::system_error(errno, std::generic_category());
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { ::close(descriptor_); }

  [[nodiscard]] int descriptor() const { return descriptor_; }
  void fill(const std::string& bytes) const { std::ofstream(path(), std::ios::binary) << bytes; }
  [[nodiscard]] std::string bytes() const {
    std::ostringstream all;
    all << std::ifstream(path(), std::ios::binary).rdbuf();
    return std::move(all).str();
  }

 private:
  [[nodiscard]] std::string path() const { return fmt::format("/dev/fd/{}", descriptor_); }

  int descriptor_;
};

/// Whether the child ended in time. It is left for the caller to reap, so its id cannot pass to another process.
bool ends_within(pid_t child, std::chrono::milliseconds limit) {
  auto ended = std::async(std::launch::async, [child] {
    siginfo_t info{};
    while (::waitid(P_PID, child, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
  });
  if (ended.wait_for(limit) == std::future_status::ready) return true;
  ::kill(child, SIGKILL);
  return false;
}

Result run_found(const std::filesystem::path& program, const Command& command) {
  const Stream input, output, errors;
  if (command.input) input.fill(*command.input);
  bp::environment environment = boost::this_process::environment();
  for (const auto& [name, value] : command.environment) environment[name] = value;

  const auto start = std::chrono::steady_clock::now();
  bp::child child(
      bp::exe = program.string(), bp::args = command.arguments, environment,
      bp::start_dir = command.folder.empty() ? std::string(".") : command.folder.string(),
      bp::extend::on_exec_setup = [&](auto&) {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (command.input) ::dup2(input.descriptor(), STDIN_FILENO);
        ::dup2(output.descriptor(), STDOUT_FILENO);
        ::dup2(errors.descriptor(), STDERR_FILENO);
      });
  Result result;
  result.timed_out = command.time_limit && !ends_within(child.id(), *command.time_limit);
  child.wait();
  result.wall_s = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  const int status = child.native_exit_code();
  result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result.exit_code = result.signal != 0 ? 128 + result.signal : WEXITSTATUS(status);
  result.output = output.bytes();
  result.errors = errors.bytes();
  return result;
}

}  // namespace

std::optional<std::filesystem::path> find_program(const std::filesystem::path& program) {
  const std::filesystem::path path =
      program.has_parent_path() ? program.string() : bp::search_path(program.string()).string();
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored) || ::access(path.c_str(), X_OK) != 0) return std::nullopt;
  return std::filesystem::absolute(path);
}

Result run(const Command& command) {
  const auto program = find_program(command.program);
  if (!program) throw InputError(fmt::format("{}: no such program", command.program.string()));
  std::error_code ignored;
  if (!command.folder.empty() && !std::filesystem::is_directory(command.folder, ignored)) {
    throw InputError(fmt::format("{}: no such folder", command.folder.string()));
  }
  try {
    return run_found(*program, command);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot run {}: {}", program->string(), error.code().message()));
  }
}

}  // namespace starling::process
