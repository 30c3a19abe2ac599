#include "sim/loaded_card.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "sim/fault.hpp"

namespace starling::sim {
namespace {

constexpr int kResetCycles = 16;

const CardEntry* load(const std::filesystem::path& module) {
  // The module stays mapped: Verilator leaves thread-local objects behind, whose destructors live in it.
  void* handle = dlopen(std::filesystem::absolute(module).c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (handle == nullptr) throw Fault(Fault::Kind::unloadable, fmt::format("cannot load the card: {}", dlerror()));
  const auto* entry = static_cast<const CardEntry*>(dlsym(handle, kCardEntryName));
  dlclose(handle);
  if (entry == nullptr) throw Fault(Fault::Kind::unloadable, fmt::format("{} is not a card", module.string()));
  if (entry->abi_version != kCardAbiVersion) {
    throw Fault(Fault::Kind::unloadable, fmt::format("{} has card interface {}, and this Starling has {}: rebuild it",
                                                     module.string(), entry->abi_version, kCardAbiVersion));
  }
  return entry;
}

}  // namespace

LoadedCard::LoadedCard(const std::filesystem::path& module, const CardSettings& settings, const MemoryConfig& memory)
    : entry_(load(module)), instance_(entry_->create(&settings), entry_->destroy) {
  if (!instance_) throw Fault(Fault::Kind::unwritable, fmt::format("{}: cannot write waves", settings.waves_path));
  if (entry_->masters > 0) {
    memory_ = std::make_unique<CardMemory>(memory, settings.clock_mhz, Noise(settings.power_on_seed), entry_->masters);
    pins.masters = memory_->pins().data();
  }
  for (const bool reset : {true, false}) {
    pins.in.reset = reset;
    for (int i = 0; i < kResetCycles; ++i) clock();
  }
  recovering = false;
}

void LoadedCard::clock_memory() {
  if (pins.in.reset || pins.masters_reset) {
    memory_->reset();
  } else if (const char* rule = memory_->clock(cycle_); rule != nullptr && !recovering) {
    fail(rule);
  }
}

void LoadedCard::fail(const char* rule) const {
  throw Fault(Fault::Kind::violation, fmt::format("cycle {}: {}", cycle_, rule));
}

}  // namespace starling::sim
