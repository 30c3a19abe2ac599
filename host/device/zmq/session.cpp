#include "host/device/zmq/session.hpp"

#include <algorithm>

#include "host/device/sim_transport.hpp"

namespace starling::remote {
namespace {

DeviceError malformed(const char* cause) { return {DeviceError::Kind::protocol, cause}; }

std::uint32_t narrow(std::uint64_t value) {
  if (value > UINT32_MAX) throw malformed("a value does not fit in 32 bits");
  return value;
}

}  // namespace

Bytes Session::answer(std::span<const std::byte> frame) {
  try {
    return perform(decode(frame));
  } catch (const std::exception& error) {
    return encode_failure(error);
  }
}

void Session::open(const Opening& opening) {
  if (card_) throw malformed("the client has a card already");
  card_ = open_simulation(opening.card_name(), opening.board(), opening.conditions, options_);
}

/// In small pieces, which cost no cycles, so that a slow engine does not toil on for a client that has gone.
void Session::feed(std::span<const std::byte> data) {
  constexpr std::size_t kPieceBytes = 4096;
  for (std::size_t at = 0; at < data.size(); at += kPieceBytes) {
    if (abandoned_.stop_requested()) throw DeviceError(DeviceError::Kind::lost, "the server has dropped the job");
    card_->send(data.subspan(at, std::min(kPieceBytes, data.size() - at)));
  }
}

Bytes Session::perform(const Message& request) {
  const auto& [magic, version, type, first, second] = request.header;
  if (type != Type::open && !card_) throw malformed("the client has no card");
  switch (type) {
    case Type::open:
      open(body_as<Opening>(request));
      break;
    case Type::close:
      card_.reset();
      break;
    case Type::read:
      return encode(Type::done, card_->read32(narrow(first)));
    case Type::write:
      card_->write32(narrow(first), narrow(second));
      break;
    case Type::start:
      reply_ = {};
      card_->start(first);
      break;
    case Type::data:
      feed(request.body);
      break;
    case Type::receive:
      reply_ = card_->receive();
      return encode(Type::done, reply_.bytes.size(), 0, bytes_of(reply_.timing));
    case Type::fetch: {
      if (first > reply_.bytes.size() || second > kMaxBodyBytes) throw malformed("a fetch is out of range");
      const auto rest = std::span(reply_.bytes).subspan(first);
      return encode(Type::done, 0, 0, rest.first(std::min(second, rest.size())));
    }
    case Type::reset:
      card_->reset();
      break;
    default:
      throw malformed("the client sent an answer");
  }
  return encode(Type::done);
}

}  // namespace starling::remote
