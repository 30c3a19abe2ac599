// Preloaded into the native program: on each tick of CPU time, it records the stack into a mapped file.
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <utility>

#include "host/advise/runtime/abi.hpp"

namespace starling::advise::runtime {
namespace {

constexpr int kMaxFrames = 512;
constexpr int kHandlerFrames = 2;          ///< The handler and the kernel's trampoline.
constexpr suseconds_t kIntervalUs = 1000;  ///< The kernel rounds it up to its tick.

abi::SampleHeader* header;
std::uint64_t load_bias, code_begin = ~std::uint64_t{0}, code_end;
thread_local std::uint64_t previous_ns;

std::uint64_t thread_cpu_ns() {
  timespec now{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * std::uint64_t{1'000'000'000} + now.tv_nsec;
}

/// Only the executable's own frames are kept, which charges a library's time to its caller.
void take_sample(int /*signal*/) {
  const int saved_errno = errno;
  const std::uint64_t cpu_ns = thread_cpu_ns() - previous_ns;
  std::array<void*, kMaxFrames> frames;
  std::array<std::uint64_t, kMaxFrames> addresses;
  std::uint64_t kept = 0;
  for (int i = kHandlerFrames, count = ::backtrace(frames.data(), kMaxFrames); i < count; ++i) {
    // A return address lies just past its call.
    const std::uint64_t address = reinterpret_cast<std::uint64_t>(frames[i]) - load_bias - (i > kHandlerFrames ? 1 : 0);
    if (address >= code_begin && address < code_end && (kept == 0 || addresses[kept - 1] != address))
      addresses[kept++] = address;
  }
  const abi::SampleRecord record{static_cast<std::uint64_t>(::gettid()), cpu_ns, kept};
  constexpr std::uint64_t kRecordWords = sizeof record / sizeof(std::uint64_t);
  const std::uint64_t at = std::atomic_ref(header->words).fetch_add(kRecordWords + kept);
  if (sizeof *header + (at + kRecordWords + kept) * sizeof(std::uint64_t) <= abi::kSampleFileBytes) {
    std::uint64_t* words = reinterpret_cast<std::uint64_t*>(header + 1) + at;
    std::memcpy(words, &record, sizeof record);
    std::copy_n(addresses.begin(), kept, words + kRecordWords);
  }
  previous_ns = thread_cpu_ns();
  errno = saved_errno;
}

/// The first object is the executable.
int find_code(dl_phdr_info* object, std::size_t /*size*/, void* /*data*/) {
  load_bias = object->dlpi_addr;
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    const auto& segment = object->dlpi_phdr[i];
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
    code_begin = std::min(code_begin, segment.p_vaddr);
    code_end = std::max(code_end, segment.p_vaddr + segment.p_memsz);
  }
  return 1;
}

[[gnu::constructor]] void start_sampling() {
  const char* path = std::getenv(abi::kSamplesVariable);
  if (path == nullptr) return;
  const int file = ::open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  ::unsetenv(abi::kSamplesVariable);
  if (file < 0 || ::ftruncate(file, abi::kSampleFileBytes) != 0) return;
  void* memory = ::mmap(nullptr, abi::kSampleFileBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  ::close(file);
  if (memory == MAP_FAILED) return;
  // Reading ahead would zero megabytes of the file on the program's time.
  ::madvise(memory, abi::kSampleFileBytes, MADV_RANDOM);
  header = static_cast<abi::SampleHeader*>(memory);
  ::dl_iterate_phdr(find_code, nullptr);

  // The first backtrace loads the unwinder, which a signal handler must not do.
  void* frame = nullptr;
  ::backtrace(&frame, 1);
  previous_ns = thread_cpu_ns();
  struct sigaction action {};
  action.sa_handler = take_sample;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGPROF, &action, nullptr);
  const itimerval timer{{0, kIntervalUs}, {0, kIntervalUs}};
  ::setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace
}  // namespace starling::advise::runtime
