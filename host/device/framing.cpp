#include "host/device/framing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace starling {
namespace {

namespace shell = map::shell;

std::string describe_status(std::uint32_t status) {
  constexpr std::array<std::pair<std::uint32_t, const char*>, shell::kStatusBits> kCauses = {{
      {shell::kStatusHeader, "its header was malformed"},
      {shell::kStatusLength, "its payload was not as long as its header said"},
      {shell::kStatusKeep, "a beat's tkeep had a gap"},
      {shell::kStatusEngine, "the engine raised its error flag"},
  }};
  std::vector<const char*> causes;
  for (const auto& [bit, cause] : kCauses) {
    if ((status >> bit & 1) != 0) causes.push_back(cause);
  }
  return fmt::format("the card rejected the job (status {:#x}): {}", status, fmt::join(causes, "; "));
}

}  // namespace

Frame make_header(const Request& request, std::uint32_t tag) {
  Frame header{};
  header[shell::kHeaderWordMagic] = shell::kHeaderMagic;
  header[shell::kHeaderWordTag] = tag;
  header[shell::kHeaderWordLength] = request.payload.size();
  std::ranges::copy(request.args, header.begin() + shell::kHeaderWordArgs);
  return header;
}

Reply open_reply(sim::Packet packet, const Request& request, std::uint32_t tag) {
  const auto malformed = [](const char* cause) {
    return DeviceError(DeviceError::Kind::protocol, fmt::format("the card's reply {}", cause));
  };
  Frame trailer{};
  if (packet.bytes.size() < sizeof trailer) throw malformed("is shorter than a trailer");
  const std::size_t padded = packet.bytes.size() - sizeof trailer;
  std::memcpy(trailer.data(), packet.bytes.data() + padded, sizeof trailer);

  if (trailer[shell::kTrailerWordMagic] != shell::kTrailerMagic) throw malformed("does not end in a trailer");
  if (const std::uint32_t status = trailer[shell::kTrailerWordStatus]; status != 0) {
    throw DeviceError(DeviceError::Kind::rejected, describe_status(status));
  }
  if (trailer[shell::kTrailerWordTag] != tag) throw malformed("belongs to another job");
  const std::size_t length = trailer[shell::kTrailerWordLength];
  if (length > padded || padded - length >= shell::kFrameBytes) throw malformed("is not as long as its trailer says");

  const auto counter = [&](std::uint32_t index) {
    const std::uint32_t word = shell::kTrailerWordCounters + 2 * index;
    return std::uint64_t{trailer[word + 1]} << 32 | trailer[word];
  };
  Reply reply{.payload = std::move(packet.bytes),
              .counters = {.cycles = counter(shell::kCounterCycles),
                           .starved = counter(shell::kCounterStarved),
                           .input_stalls = counter(shell::kCounterInputStalls),
                           .output_stalls = counter(shell::kCounterOutputStalls)},
              .timing = packet.timing,
              .bytes_in = request.payload.size() + shell::kFrameBytes,
              .bytes_out = padded + shell::kFrameBytes};
  reply.payload.resize(length);
  return reply;
}

}  // namespace starling
