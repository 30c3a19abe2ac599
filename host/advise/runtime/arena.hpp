// Memory for the runtime, which cannot call malloc: the program may have its own, with probes in it.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>

namespace starling::advise::runtime {

[[noreturn]] inline void give_up(const char* why) {
  std::fprintf(stderr, "%s\n", why);
  ::_exit(1);
}

/// Zeroed, and resident only where it is touched.
template <typename T>
T* reserve(std::size_t count) {
  void* memory = ::mmap(nullptr, count * sizeof(T) + 1,  // NOLINT(bugprone-sizeof-expression): T may be a pointer
                        PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) give_up("out of memory while counting");
  return static_cast<T*>(memory);
}

/// Hands out zeroed memory and never takes it back.
class Arena {
 public:
  template <typename T>
  T* take(std::size_t extra_bytes = 0) {
    const std::size_t bytes = sizeof(T) + extra_bytes;
    if (bytes > left_) {
      left_ = std::max(bytes, kChunkBytes);
      next_ = reserve<std::byte>(left_);
    }
    left_ -= bytes;
    used_ += bytes;
    next_ += bytes;
    return reinterpret_cast<T*>(next_ - bytes);
  }

  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  static constexpr std::size_t kChunkBytes = 1 << 20;

  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t used_ = 0;
};

}  // namespace starling::advise::runtime
