// BloomFilter::scan. Highway compiles this file once for each instruction set, and picks one at run time.
#include <algorithm>
#include <array>
#include <cstring>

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
constexpr std::size_t kBatch = 4096;
constexpr std::size_t kGroup = 64;
constexpr std::uint64_t kTopBit = std::uint64_t{1} << (kGroup - 1);  // Gives a spent mask a bit to find.
constexpr int kUnrolled = 8;  // Nearly always enough for the survivors of a group, so the loop runs once.
constexpr int kIntoSecondLevelCache = 2;
using Tag = hn::CappedTag<std::uint32_t, kMaxLanes>;
using Vector = hn::Vec<Tag>;

/// MurmurHash2 of each word's id: a key of three bytes, so all tail.
HWY_INLINE Vector hash_ids(Vector words, std::uint32_t seed) {
  const Vector multiplier = hn::Set(Tag(), kMurmurMultiplier);
  Vector hash = hn::Mul(hn::Xor(hn::ShiftRight<kFrequencyBits>(words), hn::Set(Tag(), seed ^ kIdBits / 8)), multiplier);
  hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<kMurmurFirstFinalShift>(hash)), multiplier);
  return hn::Xor(hash, hn::ShiftRight<kMurmurSecondFinalShift>(hash));
}

/// Places in a batch. Prober::run() writes a little past its count.
using Places = std::array<std::uint16_t, kBatch + kUnrolled>;

/// Looks a batch of hashes up in the filter. Each step is a loop of its own, free of unpredictable branches.
class Prober {
 public:
  explicit Prober(const std::uint8_t* filter) : filter_(filter) {}

  HWY_INLINE void set_hashes(std::size_t place, Vector hashes) {
    const hn::Rebind<std::uint16_t, Tag> halves;
    const hn::Rebind<std::uint8_t, Tag> bytes;
    static_assert(BloomFilter::kBits / 8 == 1 << 16, "truncating to 16 bits takes the hash modulo the filter's size");
    hn::Store(hn::TruncateTo(halves, hn::ShiftRight<3>(hashes)), halves, &offsets_[place]);
    hn::Store(hn::TruncateTo(bytes, hashes), bytes, &low_bits_[place]);
  }

  /// Lists which of the first `count` hashes find their bit set, and returns how many do.
  /// Meanwhile the memory system, which would be idle, fetches as many words from `upcoming`.
  HWY_INLINE std::size_t run(std::size_t count, const Word* upcoming, Places& passed) {
    load_filter_bytes(count, upcoming);
    std::size_t total = 0;
    for (std::size_t group = 0; group < count; group += kGroup) {
      std::uint64_t mask = test_group(group);
      if (count - group < kGroup) mask &= (std::uint64_t{1} << (count - group)) - 1;
      std::uint16_t* out = &passed[total];
      total += hwy::PopCount(mask);
      do {
#pragma GCC unroll kUnrolled
        for (std::size_t i = 0; i < kUnrolled; ++i, mask &= mask - 1) {
          *out++ = group + hwy::Num0BitsBelowLS1Bit_Nonzero64(mask | kTopBit);
        }
      } while (mask != 0);
    }
    return total;
  }

 private:
  // Scalar loads, packed four to a store, took 0.6 times as long as AVX-512's gather on Zen 5.
  HWY_INLINE void load_filter_bytes(std::size_t count, const Word* upcoming) {
    const std::uint8_t* const filter = filter_;
    for (std::size_t line = 0; line < count; line += kMaxLanes) {
      __builtin_prefetch(upcoming + line, 0, kIntoSecondLevelCache);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < kMaxLanes; i += 4) {
        const std::uint16_t* const at = &offsets_[line + i];
        std::uint32_t four = filter[at[0]] | filter[at[1]] << 8 | filter[at[2]] << 16 | filter[at[3]] << 24;
        asm("" : "+r"(four));  // Keeps the compiler from vectorising this.
        std::memcpy(&found_[line + i], &four, sizeof four);
      }
    }
  }

  /// A bit for each of the 64 hashes from `group` on.
  HWY_INLINE std::uint64_t test_group(std::size_t group) const {
    const hn::CappedTag<std::uint8_t, kGroup> bytes;
    alignas(16) static constexpr std::array<std::uint8_t, 16> kPowersOfTwo = {1, 2, 4, 8, 16, 32, 64, 128};
    std::uint64_t mask = 0;
    for (std::size_t i = 0; i < kGroup; i += hn::Lanes(bytes)) {
      const auto bit_index = hn::And(hn::Load(bytes, &low_bits_[group + i]), hn::Set(bytes, 7));
      const auto bit = hn::TableLookupBytes(hn::LoadDup128(bytes, kPowersOfTwo.data()), bit_index);
      std::uint64_t part = 0;
      hn::StoreMaskBits(bytes, hn::TestBit(hn::Load(bytes, &found_[group + i]), bit),
                        reinterpret_cast<std::uint8_t*>(&part));
      mask |= part << i;
    }
    return mask;
  }

  alignas(64) std::array<std::uint16_t, kBatch> offsets_{};
  alignas(64) std::array<std::uint8_t, kBatch> low_bits_{};
  alignas(64) std::array<std::uint8_t, kBatch> found_{};
  const std::uint8_t* filter_;
};

/// Scans the words that fill whole vectors, and returns their number. Only survivors are probed a second time.
std::size_t scan_vectors(const std::uint8_t* filter, std::span<const Word> words, std::vector<std::uint32_t>& hits) {
  const Tag tag;
  const std::size_t lanes = hn::Lanes(tag);
  if (lanes == 1) return 0;  // Without vectors there is no byte table look-up for test_group().
  const std::size_t whole = words.size() / lanes * lanes;
  Prober prober(filter);
  Places passed_first{};
  Places passed_second{};
  std::array<Word, kBatch> survivors{};
  for (std::size_t begin = 0; begin < whole; begin += kBatch) {
    const std::size_t size = std::min(whole - begin, kBatch);
    const Word* const batch = &words[begin];
    for (std::size_t i = 0; i < size; i += lanes) {
      prober.set_hashes(i, hash_ids(hn::LoadU(tag, batch + i), BloomFilter::kFirstSeed));
    }
    const std::size_t count = prober.run(size, &words[std::min(begin + kBatch, whole - size)], passed_first);
    for (std::size_t i = 0; i < count; ++i) survivors[i] = batch[passed_first[i]];
    for (std::size_t i = 0; i < count; i += lanes) {
      const Vector word = hn::LoadU(tag, &survivors[i]);
      prober.set_hashes(i, hn::Add(hash_ids(word, BloomFilter::kFirstSeed), hash_ids(word, BloomFilter::kSecondSeed)));
    }
    const std::size_t flagged = prober.run(count, batch, passed_second);
    for (std::size_t i = 0; i < flagged; ++i) hits.push_back(begin + passed_first[passed_second[i]]);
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
  const auto* const filter = reinterpret_cast<const std::uint8_t*>(bits_.data());
  for (std::size_t i = HWY_DYNAMIC_DISPATCH(scan_vectors)(filter, words, hits); i < words.size(); ++i) {
    if (flags(words[i])) hits.push_back(i);
  }
}

}  // namespace starling
#endif
