#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "host/regress/corners.hpp"

namespace starling {
namespace {

struct Registry {
  std::mutex mutex;
  std::vector<Engine> engines = regress::built_in_engines_with_corners();
};

Registry& registry() {
  static Registry one;
  return one;
}

// They stay loaded, because engines and cases point into them.
void load_cases(const std::filesystem::path& folder) {
  std::error_code error;
  const std::filesystem::directory_iterator entries(folder, error);
  if (error) throw InputError(fmt::format("{}: {}", folder.string(), error.message()));
  for (const auto& file : std::set<std::filesystem::path>(begin(entries), end(entries))) {
    if (file.string().ends_with(".cases.so") && ::dlopen(absolute(file).c_str(), RTLD_NOW) == nullptr) {
      throw InputError(::dlerror());  // NOLINT(concurrency-mt-unsafe): glibc keeps one for each thread
    }
  }
}

}  // namespace

EngineRegistration::EngineRegistration(Engine engine) {
  const std::lock_guard lock(registry().mutex);
  std::erase_if(registry().engines, [&](const Engine& known) { return known.name == engine.name; });
  registry().engines.push_back(std::move(engine));
}

std::vector<Engine> all_engines(const std::vector<std::filesystem::path>& card_folders) {
  std::ranges::for_each(card_folders, load_cases);
  const std::lock_guard lock(registry().mutex);
  return registry().engines;
}

}  // namespace starling
