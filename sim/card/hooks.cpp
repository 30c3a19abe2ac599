#include "hooks.hpp"

#include <verilated.h>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace {

thread_local std::string last_error;
thread_local std::string first_failure;

std::string describe(const char* file, int line, const char* cause) {
  const std::string printed = std::exchange(last_error, {});
  return printed.empty() ? std::string(file) + ":" + std::to_string(line) + ": " + cause : printed;
}

// The clock goes on to its end: one cut short would leave registers half written, and could not be reset.
void note_failure(const char* file, int line, const char* cause) {
  std::string message = describe(file, line, cause);
  if (!std::exchange(starling::sim::rtl_failed, true)) first_failure = std::move(message);
}

}  // namespace

std::string starling::sim::take_rtl_failure() {
  rtl_failed = false;
  return first_failure;
}

int starling::sim::print_from_rtl(const char* format, ...) {
  std::array<char, 4096> buffer{};
  va_list arguments;
  va_start(arguments, format);
  const int length = std::vsnprintf(buffer.data(), buffer.size(), format, arguments);
  va_end(arguments);

  const std::string_view text = buffer.data();
  for (const std::string_view mark : {"%Error: ", "%Fatal: "}) {
    if (const auto at = text.find(mark); at != std::string_view::npos) {
      last_error = text.substr(at + mark.size(), text.find_last_not_of('\n') + 1 - at - mark.size());
      return length;
    }
  }
  std::fputs(buffer.data(), stderr);
  return length;
}

void vl_fatal(const char* filename, int linenum, const char* /*hier*/, const char* msg) {
  throw std::runtime_error(describe(filename, linenum, msg));
}
void vl_finish(const char* filename, int linenum, const char* /*hier*/) { note_failure(filename, linenum, "$finish"); }
void vl_stop(const char* filename, int linenum, const char* /*hier*/) { note_failure(filename, linenum, "$stop"); }
