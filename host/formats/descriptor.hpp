// A file descriptor that closes itself.
#pragma once

#include <string_view>
#include <utility>

namespace starling::formats {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

/// Throws the InputError "`file`: cannot `action`: " followed by the cause in errno.
[[noreturn]] void throw_errno(std::string_view file, std::string_view action);

}  // namespace starling::formats
