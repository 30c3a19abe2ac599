#include "host/formats/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <random>
#include <thread>

#include "starling/error.hpp"

namespace starling::formats {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = 1 << 16;
constexpr std::chrono::seconds kReaderWait{10};

Descriptor duplicate(int number) { return Descriptor(::fcntl(number, F_DUPFD_CLOEXEC, 0)); }

Descriptor open_stream(const fs::path& path, bool is_fifo) {
  // A blocking open would wait for ever on a FIFO that nobody reads.
  const auto deadline = std::chrono::steady_clock::now() + kReaderWait;
  while (true) {
    Descriptor stream(::open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
    if (stream && ::fcntl(stream.get(), F_SETFL, 0) == 0) return stream;
    if (!is_fifo || errno != ENXIO) throw_errno(path.native(), "write");
    if (std::chrono::steady_clock::now() > deadline) throw InputError(path.string() + ": nothing reads from this pipe");
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

/// Closed for a file that can be replaced.
Descriptor stream_behind(const fs::path& path) {
  if (path == "-") return duplicate(STDOUT_FILENO);
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) {
    if (errno != ENOENT || !path.has_filename()) throw_errno(path.native(), "write");
    return {};
  }
  // /dev/stdout may lead to a regular file, which the shell still holds and which has an offset to share.
  for (const int standard : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat held {};
    if (::fstat(standard, &held) == 0 && held.st_dev == status.st_dev && held.st_ino == status.st_ino) {
      return duplicate(standard);
    }
  }
  if (!S_ISREG(status.st_mode)) return open_stream(path, S_ISFIFO(status.st_mode));
  if (::access(path.c_str(), W_OK) != 0) throw_errno(path.native(), "write");
  return {};
}

/// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return fs::absolute(path);
}

fs::path random_name_in(const fs::path& folder) {
  std::random_device random;
  return folder / fmt::format(".starling-{:08x}{:08x}.tmp", random(), random());
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& path) try
    : name_(path == "-" ? "standard output" : path.string()), stream_(stream_behind(path)) {
  if (!stream_) target_ = follow_links(path);
  create_temporary(stream_ ? fs::temp_directory_path() : target_.parent_path());
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("{}: cannot write: {}", path.string(), error.what()));
}

AtomicFile::~AtomicFile() {
  if (!temporary_path_.empty()) ::unlink(temporary_path_.c_str());
}

void AtomicFile::create_temporary(const fs::path& folder) {
  // A file without a name vanishes even if the process is killed. NFS, for one, has no such files.
  const mode_t mode = stream_ ? 0600 : 0666;
  temporary_ = Descriptor(::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
  if (!temporary_) {
    temporary_path_ = random_name_in(folder);
    temporary_ = Descriptor(::open(temporary_path_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode));
  }
  if (!temporary_) throw_errno(name_, "write");
  // File systems without permissions may refuse this, which loses nothing.
  if (struct stat old{}; !stream_ && ::stat(target_.c_str(), &old) == 0) ::fchmod(temporary_.get(), old.st_mode & 0777);
}

void AtomicFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() <= kBufferBytes) {
    buffer_ += bytes;
    return;
  }
  write_to(temporary_, buffer_);
  write_to(temporary_, bytes);
  buffer_.clear();
}

void AtomicFile::commit() {
  write_to(temporary_, buffer_);
  buffer_.clear();
  if (stream_) {
    copy_to_stream();
  } else {
    replace_target();
  }
  temporary_ = {};
  stream_ = {};
}

void AtomicFile::write_to(const Descriptor& descriptor, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor.get(), bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw_errno(name_, "write");
    bytes.remove_prefix(count);
  }
}

void AtomicFile::copy_to_stream() {
  std::string chunk(kBufferBytes, '\0');
  for (off_t offset = 0;;) {
    const ssize_t count = ::pread(temporary_.get(), chunk.data(), chunk.size(), offset);
    if (count < 0) throw_errno(name_, "write");
    if (count == 0) return;
    write_to(stream_, std::string_view(chunk).substr(0, count));
    offset += count;
  }
}

void AtomicFile::replace_target() {
  // Some file systems report a full disk only now.
  if (::fdatasync(temporary_.get()) != 0) throw_errno(name_, "write");
  if (temporary_path_.empty()) {
    temporary_path_ = random_name_in(target_.parent_path());
    const std::string unnamed = fmt::format("/proc/self/fd/{}", temporary_.get());
    if (::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, temporary_path_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      throw_errno(name_, "write");
    }
  }
  if (::rename(temporary_path_.c_str(), target_.c_str()) != 0) throw_errno(name_, "write");
  temporary_path_.clear();
}

}  // namespace starling::formats
