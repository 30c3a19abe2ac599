// libFuzzer's entry. STARLING_FUZZ names the target.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("STARLING_FUZZ");
  static const auto& target = starling::test::fuzz_targets().at(name != nullptr ? name : "wire");
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
