#include "host/advise/wording.hpp"

#include <fmt/format.h>

namespace starling::advise {
namespace {

/// Three digits, in the unit that suits them. Each unit is a thousand of the one before.
std::string scaled(double value, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  return value < 999.5 ? fmt::format("{:.3g}{}", value, *unit) : fmt::format("{:.0f}{}", value, *unit);
}

template <typename Enum, std::size_t Count>
std::string_view name_in(const std::array<const char*, Count>& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

}  // namespace

std::string show_time(double ms) { return scaled(ms * 1000, {" us", " ms", " s"}); }
std::string show_bytes(double bytes) { return scaled(bytes, {" B", " kB", " MB", " GB", " TB"}); }
std::string show_count(double count) { return scaled(count, {"", " k", " M", " G", " T"}); }

std::string show_file(const Place& place) {
  const std::filesystem::path relative =
      std::filesystem::path(place.file).lexically_relative(std::filesystem::current_path());
  return relative.empty() || *relative.begin() == ".." ? place.file : relative.string();
}

std::string show_place(const Place& place) { return fmt::format("{}:{}", show_file(place), place.line); }

std::string describe(const Blocker& blocker) {
  constexpr std::array kPhrases{"heap allocation", "a system call", "a virtual call",       "an indirect call", "RTTI",
                                "exceptions",      "recursion",     "a call without source"};
  return fmt::format("{} ({}{}at {})", name_in(kPhrases, blocker.kind), blocker.callee,
                     blocker.callee.empty() ? "" : " ", show_place(blocker.place));
}

std::string_view to_string(Blocker::Kind kind) {
  return name_in(std::array{"heap", "system_call", "virtual_call", "indirect_call", "rtti", "exception", "recursion",
                            "opaque_call"},
                 kind);
}

std::string_view to_string(Dependence dependence) {
  return name_in(std::array{"independent", "reduction", "unknown", "dependent"}, dependence);
}

std::string_view to_string(Verdict::Bound bound) {
  return name_in(std::array{"link_in", "link_out", "operators", "memory_ports", "dependences", "launches"}, bound);
}

}  // namespace starling::advise
