// Cases for tests/cards/unruly.sv. With UNRULY_FAULT set, those of 40 bytes or more go wrong: a number asks the engine
// for that fault, "reference" spoils the expected reply, and "crash" ends the process.
#include <csignal>
#include <cstdlib>
#include <random>

#include "starling/engine.hpp"

namespace {

class EchoCase final : public starling::Case {
 public:
  EchoCase(std::uint64_t seed, std::size_t size) : sent_(size) {
    std::mt19937_64 random(seed);
    for (std::byte& byte : sent_) byte = static_cast<std::byte>(random());
    if (const char* fault = std::getenv("UNRULY_FAULT"); fault != nullptr && size >= 40) fault_ = fault;
  }

  starling::Timing run(starling::Device& device) override {
    if (fault_ == "crash") std::raise(SIGKILL);
    received_ = device.submit({{static_cast<std::uint32_t>(std::atoi(fault_.c_str()))}, sent_}).wait().payload;
    return {.jobs = 1};
  }

  void check() const override {
    if (received_ != sent_ || fault_ == "reference") throw starling::CheckError("the <echo> & \1 differs");
  }

  [[nodiscard]] std::vector<std::string> points() const override { return {sent_.size() % 2 == 0 ? "even" : "odd"}; }

 private:
  std::vector<std::byte> sent_;
  std::vector<std::byte> received_;
  std::string fault_;
};

const starling::EngineRegistration registration(
    {.name = "unruly",
     .generate = [](std::uint64_t seed, std::size_t size) { return std::make_unique<EchoCase>(seed, size); },
     .largest = 2000,
     .points = {"even", "odd", "never"}});

}  // namespace
