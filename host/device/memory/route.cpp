#include "host/device/memory/route.hpp"

#include <fmt/format.h>

namespace starling {
namespace {

namespace shell = map::shell;

/// The shell wants somewhere for the payload to go, and for the reply to come from, even if they are empty.
std::uint32_t route_bits(const Route& route) {
  const bool upload = route.upload || route.source || (route.download && !route.sink);
  const bool download = route.download || route.sink || (upload && !route.source);
  return std::uint32_t{upload} << shell::kRouteUpload | std::uint32_t{download} << shell::kRouteDownload |
         std::uint32_t{route.source.has_value()} << shell::kRouteSource |
         std::uint32_t{route.sink.has_value()} << shell::kRouteSink;
}

void check_region(const std::optional<Region>& region, const char* name, std::uint64_t most,
                  const sim::MemoryConfig& memory) {
  if (!region) return;
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("the job's {} of {} bytes at {:#x} {}", name, region->bytes, region->address, cause));
  };
  if (region->address > memory.bytes() || region->bytes > memory.bytes() - region->address) {
    refuse(fmt::format("is past the card's {} MiB of memory", memory.bytes() >> 20));
  }
  if (region->address % shell::kBlockBytes != 0) refuse("does not start at a multiple of 64");
  if (region->bytes > most) refuse(fmt::format("is longer than {} bytes", most));
}

}  // namespace

void check_route(const Request& request, std::uint32_t offered, const sim::MemoryConfig& memory) {
  constexpr std::uint64_t kMaxEngineBytes = std::uint64_t{1} << 31;
  const Route& route = request.route;
  const std::uint32_t bits = route_bits(route);
  if ((bits & ~offered) != 0) {
    throw InputError(fmt::format("the card cannot take this job: starling_add_card needs {}",
                                 route.source || route.sink ? "RESIDENT" : "MEMORY"));
  }
  check_region(route.upload, "upload", kMaxPayloadBytes, memory);
  check_region(route.download, "download", kMaxPayloadBytes, memory);
  check_region(route.source, "source", kMaxEngineBytes, memory);
  check_region(route.sink, "sink", kMaxEngineBytes, memory);
  if (route.sink && route.sink->bytes % shell::kBlockBytes != 0) {
    throw InputError(fmt::format("the job's sink has {} bytes, and needs a multiple of 64", route.sink->bytes));
  }
  if (route.upload && route.sink && !route.source) {
    throw InputError("the job has a sink, and its engine no input: the payload is uploaded, and there is no source");
  }
  if (route.source && route.download && !route.sink) {
    throw InputError("the job has a source, and its engine's output no place: the reply is a download, with no sink");
  }
  const std::uint64_t room = route.upload.value_or(Region{}).bytes;
  if ((bits >> shell::kRouteUpload & 1) != 0 && request.payload.size() > room) {
    throw InputError(
        fmt::format("the job's payload has {} bytes, and its upload room for {}", request.payload.size(), room));
  }
}

void write_route(Transport& transport, const Route& route) {
  const std::uint32_t bits = route_bits(route);
  const auto place = [&](std::uint32_t bit, const std::optional<Region>& given, std::uint32_t at, std::uint32_t bytes) {
    if ((bits >> bit & 1) == 0) return;
    const Region region = given.value_or(Region{});
    transport.write32(at, region.address / shell::kBlockBytes);
    if (bytes != 0) transport.write32(bytes, region.bytes);
  };
  place(shell::kRouteUpload, route.upload, shell::kRegUploadAt, 0);
  place(shell::kRouteDownload, route.download, shell::kRegDownloadAt, shell::kRegDownloadBytes);
  place(shell::kRouteSource, route.source, shell::kRegSourceAt, shell::kRegSourceBytes);
  place(shell::kRouteSink, route.sink, shell::kRegSinkAt, shell::kRegSinkRoom);
  transport.write32(shell::kRegRoute, bits);
}

std::uint64_t read_sunk_bytes(Transport& transport, const Region& sink) {
  const std::uint64_t bytes = transport.read32(shell::kRegSunk);
  if (bytes > sink.bytes) {
    throw InputError(fmt::format("the engine's output of {} bytes did not fit its sink of {}", bytes, sink.bytes));
  }
  return bytes;
}

}  // namespace starling
