#include <array>
#include <random>
#include <set>

#include "host/engines/cases.hpp"
#include "host/engines/murmur/verify.hpp"
#include "starling/map/murmur.hpp"

namespace starling {
namespace {

class MurmurCase final : public Case {
 public:
  MurmurCase(std::uint64_t seed, std::size_t size) {
    // Tails alone, usual keys, the boundary of the long form, and long keys.
    constexpr std::array<std::pair<std::size_t, std::size_t>, 5> kLengths = {
        {{0, 4}, {0, 9}, {1, 64}, {250, 8}, {0, 1200}}};
    std::mt19937_64 random(seed);
    const auto [shortest, spread] = kLengths.at(random() % kLengths.size());
    options_.seed = random();
    if (random() % 2 == 0) options_.buffer_bytes = (1 + size * spread / 8) * (1 + random() % 4);
    const bool has_giant = random() % 16 == 0 && size <= 512;  // for the high bits of a lane's block count
    if (has_giant) options_.buffer_bytes = std::max<std::size_t>(options_.buffer_bytes, 1 << 14);
    std::vector<std::byte> key;
    for (std::size_t i = 0; i < size; ++i) {
      key.resize(has_giant && i == 0 ? size * 256 + random() % 4096 : shortest + random() % spread);
      for (std::byte& byte : key) byte = static_cast<std::byte>(random());
      keys_.add(key);
    }
  }

  Timing run(Device& device) override {
    HashResult result = hash_keys(device, keys_, options_);
    hashes_ = std::move(result.hashes);
    return std::move(result.timing);
  }

  void check() const override { verify_hashes(keys_, options_.seed, hashes_, 0); }

  std::vector<std::string> points() const override {
    std::set<std::string> reached;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      const std::size_t bytes = keys_[i].size();
      if (bytes == 0) reached.emplace("empty key");
      if (bytes > 4) reached.insert("blocks and a tail of " + std::to_string(bytes % 4));
      if (bytes > 0 && bytes < 4) reached.emplace("tail alone");
      if (bytes + 1 == map::murmur::kCodeLong) reached.emplace("longest short key");
      if (bytes == map::murmur::kCodeLong) reached.emplace("shortest long key");
      if (bytes >= 1 << 14) reached.emplace("key of 16 KiB or more");
      if (bytes > options_.buffer_bytes) reached.emplace("key longer than a job");
    }
    return {reached.begin(), reached.end()};
  }

 private:
  Keys keys_;
  HashOptions options_;
  std::vector<std::uint32_t> hashes_;
};

}  // namespace

std::unique_ptr<Case> generate_murmur_case(std::uint64_t seed, std::size_t size) {
  return std::make_unique<MurmurCase>(seed, size);
}

}  // namespace starling
