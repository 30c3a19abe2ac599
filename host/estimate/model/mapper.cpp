#include "host/estimate/model/mapper.hpp"

#include <algorithm>
#include <memory_resource>
#include <utility>

#include "host/estimate/model/cuts.hpp"

namespace starling::estimate {
namespace {

/// A gate with this many users gets a LUT of its own, so that it does not join their islands into one.
constexpr std::uint32_t kSharedGateUses = 24;
/// How far an island looks into the logic of another.
constexpr int kGivenDepth = 3;
constexpr std::size_t kPairInputs = 5;
constexpr std::size_t kPairCandidates = 6;

class Mapper {
 public:
  Mapper(const Netlist& net, std::vector<Cells>& by_origin)
      : net_(net), by_origin_(by_origin), info_(net.nodes.size()) {}

  void run(const Bits& roots, const Bits& unpaired) {
    for (const Bit bit : unpaired) info_[node_of(bit)].unpaired = true;
    for (const Bit root : roots) make_root(root);
    count_uses();
    find_wide_multiplexers();
    for (const std::vector<std::uint32_t>& island : islands()) map_island(island);
    pair_luts();
  }

 private:
  struct Info {
    std::uint32_t uses = 0;
    std::uint32_t island = kNone;  ///< Towards the island's representative.
    std::uint32_t local = 0;       ///< Its place in the island that is being mapped.
    std::uint8_t height = 0;       ///< Of the full multiplexer tree that it tops.
    bool root = false;
    bool unpaired = false;
    bool wide = false;  ///< A MUXF7 or MUXF8.
  };

  [[nodiscard]] bool is_live_gate(std::uint32_t node) const {
    return net_.nodes[node].is_gate() && info_[node].uses > 0;
  }
  [[nodiscard]] bool is_inner(std::uint32_t node) const { return is_live_gate(node) && !info_[node].root; }

  void make_root(Bit bit) {
    info_[node_of(bit)].root = true;
    info_[node_of(bit)].uses += 2;
  }

  void count_uses() {
    for (std::uint32_t i = net_.nodes.size(); i-- > 0;) {
      if (!is_live_gate(i)) continue;
      info_[i].root |= info_[i].uses >= kSharedGateUses;
      for (const Bit input : net_.nodes[i].in) ++info_[node_of(input)].uses;
    }
  }

  // Two levels of a full tree fill a LUT, and the slice's own multiplexers give the next two.
  void find_wide_multiplexers() {
    for (std::uint32_t i = 0; i < net_.nodes.size(); ++i) {
      const Node& node = net_.nodes[i];
      if (!is_live_gate(i) || !node.is_mux() || is_constant(node.in[1]) || is_constant(node.in[2])) continue;
      const Info &a = info_[node_of(node.in[1])], &b = info_[node_of(node.in[2])];
      const bool full = a.uses == 1 && b.uses == 1 && a.height == b.height && a.height % 4 != 0 &&
                        net_.node(node.in[1]).in[0] == net_.node(node.in[2]).in[0];
      info_[i].height = full ? a.height + 1 : 1;
      if (info_[i].height < 3) continue;
      info_[i].wide = info_[i].root = true;
      for (const Bit input : node.in) info_[node_of(input)].root = info_[node_of(input)].unpaired = true;
    }
  }

  std::uint32_t island_of(std::uint32_t node) {
    std::uint32_t top = node;
    while (info_[top].island != kNone) top = info_[top].island;
    while (node != top) node = std::exchange(info_[node].island, top);
    return top;
  }

  /// The roots of each island.
  std::vector<std::vector<std::uint32_t>> islands() {
    for (std::uint32_t i = 0; i < net_.nodes.size(); ++i) {
      if (!is_live_gate(i)) continue;
      for (const Bit input : net_.nodes[i].in) {
        if (is_inner(node_of(input)) && island_of(node_of(input)) != i) info_[island_of(node_of(input))].island = i;
      }
    }
    std::vector<std::vector<std::uint32_t>> all;
    std::vector<std::uint32_t> numbers(net_.nodes.size(), kNone);
    for (std::uint32_t i = 0; i < net_.nodes.size(); ++i) {
      if (!is_live_gate(i) || !info_[i].root || info_[i].wide) continue;
      std::uint32_t& number = numbers[island_of(i)];
      if (number == kNone) number = all.size(), all.emplace_back();
      all[number].push_back(i);
    }
    return all;
  }

  /// Adds `bit` and what it depends on to `gates_`. `depth` is what is left of kGivenDepth.
  Bit gather(Bit bit, std::uint32_t island, int depth) {
    if (is_constant(bit)) return bit & 1;
    const std::uint32_t index = node_of(bit);
    if (info_[index].local == 0) {
      const Node& node = net_.nodes[index];
      const bool logic = node.is_gate() && !info_[index].wide;
      const bool own = logic && island_of(index) == island;
      Gate gate;
      if (own || (logic && depth > 0)) {
        gate = {node.is_mux() ? Op::select : node.op, !own                ? Gate::Role::given
                                                      : info_[index].root ? Gate::Role::root
                                                                          : Gate::Role::inner};
        for (std::size_t i = 0; i < 3; ++i) gate.in[i] = gather(node.in[i], island, own ? kGivenDepth : depth - 1);
      }
      info_[index].local = gates_.size();
      gates_.push_back(gate);
      members_.push_back(index);
    }
    return bit_of(info_[index].local) | (bit & 1);
  }

  void map_island(const std::vector<std::uint32_t>& roots) {
    gates_.assign(1, {});
    members_.assign(1, 0);
    for (const std::uint32_t root : roots) gather(bit_of(root), island_of(root), kGivenDepth);
    const auto [entry, is_new] = covers_.try_emplace(gates_);
    if (is_new) {
      entry->second = cover(gates_);
    }
    for (Lut lut : entry->second) {
      lut.output = members_[lut.output];
      by_origin_[net_.nodes[lut.output].origin].mapped_luts += 1;
      if (lut.size > kPairInputs || info_[lut.output].unpaired) continue;
      for (std::uint32_t i = 0; i < lut.size; ++i) lut.inputs[i] = members_[lut.inputs[i]];
      small_luts_.push_back(lut);
    }
    for (const std::uint32_t member : members_) info_[member].local = 0;
  }

  static bool can_share(const Lut& a, const Lut& b) {
    std::size_t inputs = a.size;
    for (std::uint32_t i = 0; i < b.size; ++i) {
      inputs += std::count(a.inputs.begin(), a.inputs.begin() + a.size, b.inputs[i]) == 0 ? 1 : 0;
    }
    return inputs <= kPairInputs;
  }

  void pair_luts() {
    std::pmr::monotonic_buffer_resource arena;
    std::pmr::vector<std::pmr::vector<std::uint32_t>> readers(&arena);
    std::vector<std::uint32_t> list_of(net_.nodes.size(), kNone);
    std::vector<bool> paired(small_luts_.size());
    for (std::uint32_t i = 0; i < small_luts_.size(); ++i) {
      const Lut& lut = small_luts_[i];
      for (std::uint32_t k = 0; k < lut.size && !paired[i]; ++k) {
        std::uint32_t& list = list_of[lut.inputs[k]];
        if (list == kNone) {
          list = readers.size();
          readers.emplace_back().reserve(kPairCandidates);
        }
        auto& waiting = readers[list];
        const auto mate = std::ranges::find_if(
            waiting, [&](std::uint32_t other) { return !paired[other] && can_share(lut, small_luts_[other]); });
        if (mate != waiting.end()) {
          paired[i] = paired[*mate] = true;
          for (const std::uint32_t output : {lut.output, small_luts_[*mate].output}) {
            by_origin_[net_.nodes[output].origin].lut_pairs += 0.5;
          }
        } else {
          if (waiting.size() == kPairCandidates) waiting.erase(waiting.begin());
          waiting.push_back(i);
        }
      }
    }
  }

  const Netlist& net_;
  std::vector<Cells>& by_origin_;
  std::vector<Info> info_;
  std::vector<Gate> gates_;
  std::vector<std::uint32_t> members_;  ///< The node of each of `gates_`.
  std::map<std::vector<Gate>, std::vector<Lut>> covers_;
  std::vector<Lut> small_luts_;
};

}  // namespace

void map_logic(const Netlist& net, const Bits& roots, const Bits& unpaired, std::vector<Cells>& by_origin) {
  Mapper(net, by_origin).run(roots, unpaired);
}

}  // namespace starling::estimate
