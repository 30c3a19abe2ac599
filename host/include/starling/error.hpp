// Everything that Starling throws on purpose.
#pragma once

#include <stdexcept>
#include <string>

namespace starling {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A bad file, argument or setting, or an output that cannot be written. The message names the place and the cause.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A result that differs from its reference.
class CheckError : public Error {
 public:
  using Error::Error;
};

/// A failure of the card, or of the way to it.
class DeviceError : public Error {
 public:
  enum class Kind {
    absent,     ///< No such card, or no server answers.
    lost,       ///< The server died, froze or restarted. Open the device again.
    stalled,    ///< The card stopped moving data. It has been reset.
    violation,  ///< The RTL broke a bus rule or one of its own assertions.
    rejected,   ///< The card answered the job with an error status.
    protocol,   ///< The other side speaks another version, or sent something malformed.
    cancelled,  ///< The device was closed before the job ran.
  };

  DeviceError(Kind kind, const std::string& message) : Error(message), kind_(kind) {}
  [[nodiscard]] Kind kind() const noexcept { return kind_; }

 private:
  Kind kind_;
};

}  // namespace starling
