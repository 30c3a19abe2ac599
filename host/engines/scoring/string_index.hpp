#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace starling::scoring {

/// Numbers distinct strings from 0, in the order of their arrival. It keeps them in three flat arrays, where
/// std::unordered_map would allocate for each of millions.
class StringIndex {
 public:
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view text) const {
    const std::uint32_t hash = hash_of(text);
    for (std::size_t at = hash;; ++at) {
      const Slot slot = slots_[at & (slots_.size() - 1)];
      if (slot.number == kEmpty) return std::nullopt;
      if (slot.hash == hash && string_at(slot.number) == text) return slot.number;
    }
  }

  /// `text` must be new. Returns its number.
  std::uint32_t add(std::string_view text);
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  /// Forgets the strings, but keeps the memory.
  void clear();

 private:
  static constexpr std::uint32_t kEmpty = UINT32_MAX;

  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = kEmpty;
  };

  static std::uint32_t hash_of(std::string_view text) { return std::hash<std::string_view>()(text); }
  [[nodiscard]] std::string_view string_at(std::uint32_t number) const {
    return {strings_.data() + starts_[number], starts_[number + 1] - starts_[number]};
  }
  void place(Slot slot);

  std::vector<Slot> slots_ = std::vector<Slot>(256);
  std::string strings_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace starling::scoring
