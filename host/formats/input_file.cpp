#include "host/formats/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "starling/error.hpp"

namespace starling::formats {

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      descriptor_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status {};
  if (!descriptor_ || ::fstat(descriptor_.get(), &status) != 0) throw_errno(name_, "open");
  if (S_ISDIR(status.st_mode)) throw InputError(name_ + ": is a folder, where a file is needed");
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
}

std::size_t InputFile::read(std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size() && !ended_) {
    const ssize_t count = ::read(descriptor_.get(), buffer.data() + filled, buffer.size() - filled);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw_errno(name_, "read");
    ended_ = count == 0;
    filled += count;
  }
  offset_ += filled;
  return filled;
}

std::optional<std::uint64_t> InputFile::remaining() const {
  if (!size_) return std::nullopt;
  return *size_ - std::min(*size_, offset_);
}

double InputFile::progress() const {
  if (ended_) return 1;
  return size_.value_or(0) == 0 ? 0 : std::min(1.0, static_cast<double>(offset_) / static_cast<double>(*size_));
}

}  // namespace starling::formats
