#include "host/advise/runtime/footprints.hpp"

#include <bit>
#include <utility>

namespace starling::advise::runtime {
namespace {

using abi::kLineBytes;
constexpr std::uint64_t kAllBits = ~std::uint64_t{0};

/// Calls `visit(address, mask)` for each line of a range.
template <typename Visit>
[[gnu::always_inline]] inline void for_each_line(std::uint64_t address, std::uint64_t size, Visit visit) {
  if (size == 0) return;
  const std::uint64_t last = address + size - 1;
  std::uint64_t mask = kAllBits << address % kLineBytes;
  for (; address / kLineBytes < last / kLineBytes; address += kLineBytes) visit(address, std::exchange(mask, kAllBits));
  visit(address, mask & kAllBits >> (kLineBytes - 1 - last % kLineBytes));
}

template <typename Visit>
[[gnu::always_inline]] inline void for_each_bit(std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<std::uint64_t>(std::countr_zero(bits)));
}

}  // namespace

inline void Footprints::Line::append(const Line& later) {
  const std::uint64_t exposed = in | ~written;
  in |= later.in & exposed;
  read_in |= later.read_in & exposed;
  written |= later.written;
}

inline void Footprints::Page::append(std::uint64_t index, const Line& later) {
  is_measured = false;
  if ((present >> index & 1) != 0) return lines[index].append(later);
  lines[index] = later;
  present |= std::uint64_t{1} << index;
}

inline void Footprints::Page::append(std::uint64_t offset, std::uint64_t size, Line whole) {
  const std::uint64_t first = offset / kLineBytes;
  const std::uint64_t last = (offset + size - 1) / kLineBytes;
  const std::uint64_t head = kAllBits << offset % kLineBytes;
  const std::uint64_t tail = kAllBits >> -(offset + size) % kLineBytes;
  if (first == last) return append(first, whole.only(head & tail));
  append(first, whole.only(head));
  append(last, whole.only(tail));
  const std::uint64_t middle = (std::uint64_t{1} << last) - (std::uint64_t{2} << first);
  if ((present & middle) == 0) {
    std::fill(&lines[first + 1], &lines[last], whole);
  } else {
    for_each_bit(middle & present, [&](std::uint64_t index) { lines[index].append(whole); });
    for_each_bit(middle & ~present, [&](std::uint64_t index) { lines[index] = whole; });
  }
  present |= middle;
}

void Footprints::Page::drop_below(std::uint64_t limit) {
  const std::uint64_t index = (limit - address) / kLineBytes;
  present &= index < kPageLines ? kAllBits << index : 0;
  random &= present;
  is_measured = false;
  if (index >= kPageLines) return;
  const std::uint64_t live = kAllBits << limit % kLineBytes;
  lines[index] = lines[index].only(live);
}

void Footprints::Page::measure() {
  std::uint64_t in = 0, out = 0, lines_in = 0, lines_out = 0;
  for_each_bit(present, [&](std::uint64_t index) {
    in += std::popcount(lines[index].in);
    out += std::popcount(lines[index].written);
    lines_in |= static_cast<std::uint64_t>(lines[index].in != 0) << index;
    lines_out |= static_cast<std::uint64_t>(lines[index].written != 0) << index;
  });
  const auto moved = [this](std::uint64_t bytes, std::uint64_t used, std::uint64_t Line::*mask) -> std::uint64_t {
    if (used == 0) return 0;
    const std::uint64_t first = std::countr_zero(used);
    const std::uint64_t last = std::bit_width(used) - 1;
    const std::uint64_t span =
        (last - first) * kLineBytes + std::bit_width(lines[last].*mask) - std::countr_zero(lines[first].*mask);
    return span == bytes && (random & used) == 0 ? bytes : kPageBytes;
  };
  measured = {{in, out, moved(in, lines_in, &Line::in), moved(out, lines_out, &Line::written)},
              random != 0 ? kLineBytes * (std::bit_width(random) - std::countr_zero(random)) : 0};
  is_measured = true;
}

void Footprints::Page::add_to(Size& size) {
  if (!is_measured) measure();
  size.bytes.add(measured.bytes);
  size.table_bytes += measured.table_bytes;
}

inline Footprints::Page*& Footprints::slot_of(std::uint64_t address) {
  const std::uint64_t page = address / kPageBytes;
  Page**& leaf = directory_[page / kLeafPages % kLeaves];
  if (leaf == nullptr) [[unlikely]]
    leaf = reserve<Page*>(kLeafPages);
  return leaf[page % kLeafPages];
}

inline Footprints::Page& Footprints::innermost_page(std::uint64_t address) {
  Page*& slot = slot_of(address);
  if (slot != nullptr && slot->depth == depth_) [[likely]]
    return *slot;
  Page& page = spare_ != nullptr ? *std::exchange(spare_, spare_->next) : *arena_.take<Page>();
  page.outer = std::exchange(slot, &page);
  page.next = std::exchange(scopes_[depth_], &page);
  page.slot = &slot;
  page.address = address - address % kPageBytes;
  page.depth = depth_;
  page.present = page.random = 0;
  return page;
}

inline void Footprints::write_back(abi::CacheLine& line) {
  if (depth_ > 0) {
    Page& page = innermost_page(line.tag);
    const std::uint64_t index = line.tag / kLineBytes % kPageLines;
    page.append(index, {(line.read | line.updated) & ~line.written_first, line.read & ~line.written_first,
                        line.written | line.updated});
    page.random |= line.random << index;
  }
  line.read = line.updated = line.written = line.written_first = line.random = 0;
}

void Footprints::flush() {
  for (std::uint32_t i = 0, count = std::exchange(filled_count_, 0); i < count; ++i) {
    abi::CacheLine& line = cache_[filled_[i]];
    write_back(line);
    line.tag = 0;
  }
}

inline abi::CacheLine& Footprints::line_at(std::uint64_t address) {
  const std::uint64_t index = abi::cache_index(address);
  const std::uint64_t tag = address | (kLineBytes - 1);
  abi::CacheLine& line = cache_[index];
  if (line.tag == tag) return line;
  if (line.tag == 0) {
    filled_[filled_count_++] = index;
  } else {
    write_back(line);
  }
  line.tag = tag;
  return line;
}

void Footprints::touch(std::uint64_t address, std::uint64_t size, std::uint32_t how) {
  const auto kind = static_cast<abi::Touch>(how % abi::kRandom);
  for_each_line(address, size, [&](std::uint64_t at, std::uint64_t mask) {
    abi::CacheLine& line = line_at(at);
    if (how >= abi::kRandom) line.random = 1;
    if (kind == abi::Touch::read) {
      line.read |= mask;
    } else if (kind == abi::Touch::update) {
      line.updated |= mask;
    } else {
      line.written |= mask;
      line.written_first |= mask & ~(line.read | line.updated);
    }
  });
}

inline void Footprints::write_back_if_cached(std::uint64_t address) {
  abi::CacheLine& cached = cache_[abi::cache_index(address)];
  if (cached.tag == (address | (kLineBytes - 1))) write_back(cached);
}

void Footprints::sweep(std::uint64_t address, std::uint64_t size, std::uint32_t how) {
  constexpr std::uint64_t kLongRange = 8 * kLineBytes;
  if (depth_ == 0) return;
  if (how >= abi::kRandom || (filled_count_ > 0 && size < kLongRange)) return touch(address, size, how);
  if (filled_count_ > 0)
    for_each_line(address, size, [this](std::uint64_t at, std::uint64_t) { write_back_if_cached(at); });
  const auto all_if = [](bool truth) { return truth ? kAllBits : 0; };
  const Line whole{all_if(abi::Touch{how} != abi::Touch::write), all_if(abi::Touch{how} == abi::Touch::read),
                   all_if(abi::Touch{how} != abi::Touch::read)};
  for (const std::uint64_t end = address + size; address < end; address += kPageBytes - address % kPageBytes) {
    const std::uint64_t offset = address % kPageBytes;
    innermost_page(address).append(offset, std::min(end - address, kPageBytes - offset), whole);
  }
}

void Footprints::forget(std::uint64_t address, std::uint64_t size) {
  for_each_line(address, size, [this](std::uint64_t at, std::uint64_t mask) {
    write_back_if_cached(at);
    for (Page* page = slot_of(at); page != nullptr; page = page->outer) {
      page->lines[at / kLineBytes % kPageLines].written &= ~mask;
      page->is_measured = false;
    }
  });
}

void Footprints::open() {
  flush();
  ++depth_;
}

inline void Footprints::hand_outward(Page& page, Flow& flow) {
  Page* outer = page.outer;
  const bool outer_has_it = outer != nullptr && outer->depth == depth_;
  if (!outer_has_it && depth_ > 0 && page.present != 0) {
    page.depth = depth_;
    page.next = std::exchange(scopes_[depth_], &page);
    return;
  }
  if (outer_has_it) {
    std::uint64_t values = 0;
    std::uint64_t sums = 0;
    for_each_bit(page.present & outer->present, [&](std::uint64_t index) {
      values |= page.lines[index].read_in & outer->lines[index].written;
      sums |= page.lines[index].in & outer->lines[index].written;
      outer->lines[index].append(page.lines[index]);
    });
    for_each_bit(page.present & ~outer->present, [&](std::uint64_t index) { outer->lines[index] = page.lines[index]; });
    outer->present |= page.present;
    outer->is_measured = false;
    outer->random |= page.random;
    flow = {flow.values || values != 0, flow.sums || sums != 0};
  }
  *page.slot = outer;
  page.next = std::exchange(spare_, &page);
}

Footprints::Flow Footprints::close(std::uint64_t stack_top, Size* size) {
  flush();
  Flow flow;
  for (Page* next = std::exchange(scopes_[depth_--], nullptr); next != nullptr;) {
    Page& page = *std::exchange(next, next->next);
    if (page.address >= stack_bottom_ && page.address < stack_top) page.drop_below(stack_top);
    if (size != nullptr) page.add_to(*size);
    hand_outward(page, flow);
  }
  return flow;
}

}  // namespace starling::advise::runtime
