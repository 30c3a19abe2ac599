// The bytes that each open scope of one thread has read and written.
//
// An access marks only the innermost scope, through a cache that the probes share. When a scope closes, its bit masks
// are composed into the one around it, so a byte costs nothing more however deep the nesting is.
#pragma once

#include <array>
#include <cstdint>

#include "host/advise/runtime/abi.hpp"
#include "host/advise/runtime/arena.hpp"

namespace starling::advise::runtime {

inline constexpr std::uint32_t kMaxScopes = 1 << 14;

class Footprints {
 public:
  /// Whether a scope read what the scope around it had written before.
  struct Flow {
    bool values = false;
    bool sums = false;
  };
  struct Size {
    abi::Bytes bytes{};
    std::uint64_t table_bytes = 0;
  };

  [[nodiscard]] abi::CacheLine* cache() { return cache_; }
  [[nodiscard]] std::uint32_t depth() const { return depth_; }
  void set_stack_bottom(std::uint64_t address) { stack_bottom_ = address; }

  /// Through the cache, so that the probes after it hit. `how` is a Touch, with or without kRandom.
  void touch(std::uint64_t address, std::uint64_t size, std::uint32_t how);
  /// The same, but past the cache where that is quicker: for ranges.
  void sweep(std::uint64_t address, std::uint64_t size, std::uint32_t how);
  /// What was written there is no longer anyone's output.
  void forget(std::uint64_t address, std::uint64_t size);

  void open();
  /// The stack below `stack_top` is dead, and is dropped. `size`, if given, receives what the scope touched.
  Flow close(std::uint64_t stack_top, Size* size);

 private:
  static constexpr std::uint64_t kPageBytes = 4096;
  static constexpr std::uint64_t kPageLines = kPageBytes / abi::kLineBytes;
  static constexpr std::uint64_t kLeafPages = 1 << 17;
  static constexpr std::uint64_t kLeaves = 1 << 18;  ///< Together, 47 bits of address.

  struct Line {
    /// What `later` adds, when it happens after this.
    void append(const Line& later);
    [[nodiscard]] Line only(std::uint64_t mask) const { return {in & mask, read_in & mask, written & mask}; }

    std::uint64_t in;       ///< Read or updated before any write.
    std::uint64_t read_in;  ///< The same, without updates.
    std::uint64_t written;
  };

  /// One scope's part of one page.
  struct Page {
    void append(std::uint64_t index, const Line& later);
    /// `whole` is what happens to a line that lies wholly in the range.
    void append(std::uint64_t offset, std::uint64_t size, Line whole);
    void drop_below(std::uint64_t limit);
    void add_to(Size& size);
    void measure();

    Page* outer;  ///< The same page in the nearest scope further out that has it.
    Page* next;   ///< In its scope, or among the spare ones.
    Page** slot;
    std::uint64_t address;
    std::uint64_t depth;
    std::uint64_t present;  ///< A bit for each line. The others hold rubbish.
    std::uint64_t random;
    bool is_measured;  ///< A page often passes outward through several scopes unchanged.
    Size measured;
    std::array<Line, kPageLines> lines;
  };

  Page*& slot_of(std::uint64_t address);
  Page& innermost_page(std::uint64_t address);
  abi::CacheLine& line_at(std::uint64_t address);
  void write_back_if_cached(std::uint64_t address);
  void write_back(abi::CacheLine& line);
  void flush();
  void hand_outward(Page& page, Flow& flow);

  abi::CacheLine* cache_ = reserve<abi::CacheLine>(abi::kCacheLines);
  std::uint16_t* filled_ = reserve<std::uint16_t>(abi::kCacheLines);
  std::uint32_t filled_count_ = 0;
  std::uint32_t depth_ = 0;
  std::uint64_t stack_bottom_ = 0;
  Page*** directory_ = reserve<Page**>(kLeaves);  ///< To each page's innermost record.
  Page** scopes_ = reserve<Page*>(kMaxScopes);
  Page* spare_ = nullptr;
  Arena arena_;
};

}  // namespace starling::advise::runtime
