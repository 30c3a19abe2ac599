// Random cases, for `starling regress` and `starling selftest`.
#include <random>
#include <starling/engine.hpp>

#include "example.hpp"

struct AddCase : starling::Case {
  AddCase(std::uint64_t seed, std::size_t size) : addend(seed) {
    for (std::mt19937 random(seed); words.size() < size;) expected.push_back(words.emplace_back(random()) + addend);
  }
  starling::Timing run(starling::Device& device) override { return add_on_card(device, words, addend, sums); }
  void check() const override {
    if (sums != expected) throw starling::CheckError("the card's sums differ from the CPU's");
  }
  std::uint32_t addend;
  Words words, expected, sums;
};

const starling::EngineRegistration registration({"example",
                                                 [](auto... how) { return std::make_unique<AddCase>(how...); }});
