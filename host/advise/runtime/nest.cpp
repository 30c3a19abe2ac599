#include "host/advise/runtime/nest.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

namespace starling::advise::runtime {
namespace {

using abi::NestItem;
using abi::Touch;

/// `size` bytes at `base` plus a multiple of each stride.
struct Lattice {
  struct Axis {
    std::int64_t stride, count;
  };

  /// Keeps strides positive and rising.
  void add(std::int64_t stride, std::int64_t count) {
    if (stride == 0 || count == 1) return;
    if (stride < 0) base += stride * (count - 1);
    std::uint32_t at = rank++;
    for (; at > 0 && axes[at - 1].stride > std::abs(stride); --at) axes[at] = axes[at - 1];
    axes[at] = {std::abs(stride), count};
    reach += std::abs(stride) * (count - 1);
  }

  [[nodiscard]] bool never_meets(const Lattice& other) const {
    if (base + reach + size <= other.base || other.base + other.reach + other.size <= base) return true;
    // They may still be different fields of one array of structs.
    std::int64_t period = 0;
    for (std::uint32_t i = 0; i < rank; ++i) period = std::gcd(period, axes[i].stride);
    for (std::uint32_t i = 0; i < other.rank; ++i) period = std::gcd(period, other.axes[i].stride);
    if (period == 0) return false;
    const std::int64_t offset = ((other.base - base) % period + period) % period;
    return offset >= size && offset + other.size <= period;
  }

  [[nodiscard]] bool may_meet_itself() const {
    std::int64_t extent = size;
    for (std::uint32_t i = 0; i < rank; ++i) {
      if (axes[i].stride < extent) return true;
      extent += axes[i].stride * (axes[i].count - 1);
    }
    return false;
  }

  [[nodiscard]] bool same_as(const Lattice& other) const {
    const auto equal = [](const Axis& a, const Axis& b) { return a.stride == b.stride && a.count == b.count; };
    return base == other.base && size == other.size &&
           std::equal(axes.begin(), axes.begin() + rank, other.axes.begin(), other.axes.begin() + other.rank, equal);
  }

  /// The same bytes on as few axes as will do.
  void fuse() {
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < rank; ++i) {
      const Axis axis = axes[i];
      if (kept == 0 && axis.stride <= size) {
        size += axis.stride * (axis.count - 1);
      } else if (kept > 0 && axis.stride <= axes[kept - 1].stride * axes[kept - 1].count &&
                 axis.stride % axes[kept - 1].stride == 0) {
        axes[kept - 1].count += axis.stride / axes[kept - 1].stride * (axis.count - 1);
      } else {
        axes[kept++] = axis;
      }
    }
    rank = kept;
  }

  std::int64_t base;
  std::int64_t size;  ///< 0 if the access never happens.
  std::int64_t reach;
  std::uint32_t rank;
  std::array<Axis, abi::kMaxNestDepth> axes;
};

class Replay {
 public:
  Replay(Tracker& tracker, const NestItem* items, const std::int64_t* values, std::uint64_t stack_top)
      : tracker_(tracker), items_(items), values_(values), stack_top_(stack_top) {}

  void run(const NestItem& loop) {
    const std::int64_t trips = count(loop);
    if (trips == 0) return;
    if (loop.detail != abi::kNoRegion && --tracker_.countdowns()[loop.detail] < 0) return follow(loop);
    if (order_in(loop) != Order::matters) return touch_all(loop);
    for (std::int64_t i = 0; i < trips; ++i) run_iteration(loop, i);
  }

 private:
  enum class Order {
    uniform,     ///< Also, whatever passes from one iteration to a later one passes from the first to the second.
    irrelevant,  ///< Each access can be marked whole, one after the other.
    matters,
  };

  [[nodiscard]] std::int64_t count(const NestItem& item) const { return values_[item.values]; }
  [[nodiscard]] std::int64_t stride(const NestItem& access, std::uint32_t level) const {
    return values_[access.values + 2 + level];
  }

  /// In the current iteration of the loops outside `level`, and the first of the others.
  [[nodiscard]] std::int64_t address(const NestItem& access, std::uint32_t level) const {
    std::int64_t sum = values_[access.values + 1];
    for (std::uint32_t i = 0; i < level; ++i) sum += stride(access, i) * position_[i];
    return sum;
  }

  /// What an access touches in the loops from `level` inward, in the current iteration of those further out.
  void trace(const NestItem& access, std::uint32_t level, Lattice& lattice) const {
    lattice.base = address(access, level);
    lattice.size = count(access);
    lattice.reach = lattice.rank = 0;
    for (const NestItem* inner = &access; inner->depth > level; inner = &items_[inner->parent]) {
      const NestItem& loop = items_[inner->parent];
      if (count(loop) == 0) lattice.size = 0;
      if (lattice.size != 0) lattice.add(stride(access, loop.depth), count(loop));
    }
  }

  /// Whether two accesses touch the same bytes in every iteration of the loops that they share.
  [[nodiscard]] bool in_step(const NestItem& first, const NestItem& second, std::uint32_t level) const {
    const NestItem* shared = &items_[first.parent];
    while (items_ + shared->end <= &second) shared = &items_[shared->parent];
    for (std::uint32_t i = level; i <= shared->depth; ++i) {
      if (stride(first, i) != stride(second, i)) return false;
    }
    return lattices_[&first - items_].same_as(lattices_[&second - items_]);
  }

  /// Leaves the loop's lattices in `lattices_`.
  Order order_in(const NestItem& loop) {
    Order order = Order::uniform;
    const std::uint32_t begin = &loop - items_ + 1;
    for (std::uint32_t i = begin; i < loop.end; ++i) {
      const NestItem& access = items_[i];
      if (access.is_loop != 0) continue;
      Lattice& lattice = lattices_[i];
      trace(access, loop.depth, lattice);
      if (lattice.size == 0) continue;
      const bool is_update = Touch{access.detail} == Touch::update;
      bool revisited = is_update;
      for (std::uint32_t j = begin; j < i; ++j) {
        const bool harmless = items_[j].is_loop != 0 || (items_[j].detail == access.detail && !is_update);
        if (harmless || lattices_[j].size == 0 || lattice.never_meets(lattices_[j])) continue;
        if (!in_step(items_[j], access, loop.depth)) return Order::matters;
        revisited = true;
      }
      if (revisited && stride(access, loop.depth) != 0 && lattice.may_meet_itself()) order = Order::irrelevant;
    }
    return order;
  }

  void touch(const Lattice& lattice, std::uint32_t rank, std::int64_t address, std::uint32_t how) {
    if (rank == 0) return tracker_.footprints().sweep(address, lattice.size, how);
    const Lattice::Axis axis = lattice.axes[rank - 1];
    for (std::int64_t i = 0; i < axis.count; ++i) touch(lattice, rank - 1, address + i * axis.stride, how);
  }

  /// Straight after order_in().
  void touch_all(const NestItem& loop) {
    for (std::uint32_t i = &loop - items_ + 1; i < loop.end; ++i) {
      if (items_[i].is_loop != 0 || lattices_[i].size == 0) continue;
      lattices_[i].fuse();
      touch(lattices_[i], lattices_[i].rank, lattices_[i].base, items_[i].detail);
    }
  }

  [[gnu::flatten]] void touch_once(const NestItem& access) {
    tracker_.footprints().touch(address(access, access.depth), count(access), access.detail);
  }

  void run_iteration(const NestItem& loop, std::int64_t iteration) {
    position_[loop.depth] = iteration;
    for (const NestItem* item = &loop + 1; item < items_ + loop.end; item = items_ + item->end) {
      if (item->is_loop != 0) {
        run(*item);
        continue;
      }
      touch_once(*item);
    }
  }

  void follow(const NestItem& loop) {
    const Tracker::Token token = tracker_.enter(loop.detail, true, stack_top_);
    const std::int64_t trips = count(loop);
    const bool two_will_do = trips > 2 && !tracker_.exhaustive() && order_in(loop) == Order::uniform;
    std::uint64_t until_check = 2;
    for (std::int64_t i = 0; i < (two_will_do ? 2 : trips); ++i) {
      if (--until_check == 0) until_check = tracker_.iterate(token);
      run_iteration(loop, i);
    }
    if (two_will_do) {
      // Marking the first two again would look like a dependence on them.
      tracker_.stop_checking(token);
      order_in(loop);
      touch_all(loop);
    }
    tracker_.leave(token);
  }

  Tracker& tracker_;
  const NestItem* items_;
  const std::int64_t* values_;
  std::uint64_t stack_top_;
  std::array<std::int64_t, abi::kMaxNestDepth> position_;
  std::array<Lattice, abi::kMaxNestItems> lattices_;
};

}  // namespace

void replay_nest(Tracker& tracker, const NestItem* items, const std::int64_t* values, std::uint64_t stack_top) {
  Replay(tracker, items, values, stack_top).run(items[0]);
}

}  // namespace starling::advise::runtime
