// BloomFilter::scan. Highway compiles this file once for each instruction set, and picks one at run time.
#include <algorithm>
#include <array>

#include "host/engines/scoring/murmur2_constants.hpp"
#include "host/engines/scoring/words.hpp"
#include "starling/scoring.hpp"

#define HWY_DISABLED_TARGETS HWY_SSSE3
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/scoring/bloom_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace starling::scoring {
namespace HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kMaxLanes = 16;
constexpr std::size_t kBatch = 1024;
using Tag = hn::CappedTag<std::uint32_t, kMaxLanes>;
using Vector = hn::Vec<Tag>;

/// MurmurHash2 of each word's id: a key of three bytes, so all tail.
HWY_INLINE Vector hash_ids(Vector words, std::uint32_t seed) {
  const Vector multiplier = hn::Set(Tag(), kMurmurMultiplier);
  Vector hash = hn::Mul(hn::Xor(hn::ShiftRight<kFrequencyBits>(words), hn::Set(Tag(), seed ^ kIdBits / 8)), multiplier);
  hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<kMurmurFirstFinalShift>(hash)), multiplier);
  return hn::Xor(hash, hn::ShiftRight<kMurmurSecondFinalShift>(hash));
}

HWY_INLINE hn::Mask<Tag> probe(const std::uint32_t* bits, Vector hash) {
  const Tag tag;
  const Vector index = hn::And(hn::ShiftRight<5>(hash), hn::Set(tag, BloomFilter::kBits / 32 - 1));
  const Vector found = hn::GatherIndex(tag, bits, hn::BitCast(hn::RebindToSigned<Tag>(), index));
  return hn::TestBit(hn::Shr(found, hn::And(hash, hn::Set(tag, 31))), hn::Set(tag, 1));
}

std::size_t scan_vectors(const std::uint32_t* bits, std::span<const Word> words, std::vector<std::uint32_t>& hits) {
  const Tag tag;
  const std::size_t lanes = hn::Lanes(tag);
  const std::size_t whole = words.size() / lanes * lanes;
  std::array<std::uint32_t, kBatch + kMaxLanes> positions{};
  std::array<std::uint32_t, kBatch + kMaxLanes> survivors{};
  for (std::size_t begin = 0; begin < whole; begin += kBatch) {
    const std::size_t end = std::min(whole, begin + kBatch);
    std::size_t count = 0;
    Vector position = hn::Iota(tag, begin);
    for (std::size_t i = begin; i < end; i += lanes, position = hn::Add(position, hn::Set(tag, lanes))) {
      const Vector word = hn::LoadU(tag, &words[i]);
      const auto passed = probe(bits, hash_ids(word, BloomFilter::kFirstSeed));
      hn::StoreU(hn::Compress(word, passed), tag, &survivors[count]);
      hn::StoreU(hn::Compress(position, passed), tag, &positions[count]);
      count += hn::CountTrue(tag, passed);
    }
    std::size_t flagged = 0;
    for (std::size_t i = 0; i < count; i += lanes) {
      const Vector word = hn::LoadU(tag, &survivors[i]);
      const Vector hash = hn::Add(hash_ids(word, BloomFilter::kFirstSeed), hash_ids(word, BloomFilter::kSecondSeed));
      const auto passed = hn::And(probe(bits, hash), hn::FirstN(tag, count - i));
      hn::StoreU(hn::Compress(hn::LoadU(tag, &positions[i]), passed), tag, &positions[flagged]);
      flagged += hn::CountTrue(tag, passed);
    }
    hits.insert(hits.end(), positions.begin(), positions.begin() + flagged);
  }
  return whole;
}

}  // namespace HWY_NAMESPACE
}  // namespace starling::scoring
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace starling {
namespace scoring {

HWY_EXPORT(scan_vectors);

}  // namespace scoring

void BloomFilter::scan(std::span<const Word> words, std::vector<std::uint32_t>& hits) const {
  using namespace scoring;
  if (words.size() > UINT32_MAX) throw InputError("one scan takes fewer than 2^32 words");
  hits.clear();
  for (std::size_t i = HWY_DYNAMIC_DISPATCH(scan_vectors)(bits_.data(), words, hits); i < words.size(); ++i) {
    if (flags(words[i])) hits.push_back(i);
  }
}

}  // namespace starling
#endif
