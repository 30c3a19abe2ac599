#include "starling/murmur.hpp"

namespace starling {

void Keys::add(std::span<const std::byte> key) {
  if (key.size() > UINT32_MAX) throw InputError("a key must have fewer than 2^32 bytes");
  if (size() >= UINT32_MAX) throw InputError("a batch must have fewer than 2^32 keys");
  bytes_.insert(bytes_.end(), key.begin(), key.end());
  starts_.push_back(bytes_.size());
}

void Keys::clear() {
  bytes_.clear();
  starts_.resize(1);
}

}  // namespace starling
