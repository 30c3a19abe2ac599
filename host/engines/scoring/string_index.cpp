#include "host/engines/scoring/string_index.hpp"

#include <utility>

namespace starling::scoring {

std::uint32_t StringIndex::add(std::string_view text) {
  const auto number = static_cast<std::uint32_t>(size());
  if (2 * size() >= slots_.size()) {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.number != kEmpty) place(slot);
    }
  }
  place({hash_of(text), number});
  strings_ += text;
  starts_.push_back(strings_.size());
  return number;
}

void StringIndex::clear() {
  slots_.assign(slots_.size(), {});
  strings_.clear();
  starts_.resize(1);
}

void StringIndex::place(Slot slot) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = slot.hash & mask;
  while (slots_[at].number != kEmpty) at = (at + 1) & mask;
  slots_[at] = slot;
}

}  // namespace starling::scoring
