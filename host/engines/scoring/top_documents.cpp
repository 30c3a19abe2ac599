#include <algorithm>
#include <numeric>

#include "starling/scoring.hpp"

namespace starling {

std::vector<std::size_t> top_documents(std::span<const std::uint64_t> scores, std::size_t count) {
  std::vector<std::size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  const auto cut = order.begin() + static_cast<std::ptrdiff_t>(std::min(count, order.size()));
  std::partial_sort(order.begin(), cut, order.end(), [&](std::size_t a, std::size_t b) {
    return scores[a] != scores[b] ? scores[a] > scores[b] : a < b;
  });
  return {order.begin(), cut};
}

}  // namespace starling
