#include "host/estimate/netlist/sharing.hpp"

#include <algorithm>
#include <optional>

#include "host/estimate/netlist/users.hpp"
#include "host/estimate/netlist/words.hpp"

namespace starling::estimate {
namespace {

constexpr int kMostBranches = 32;
constexpr std::size_t kMostRivals = 16;

/// The conditions without which a result goes nowhere, each with the first multiplexer that tests it.
using Guards = std::map<Bit, std::uint32_t>;

Guards common_guards(const Guards& a, const Guards& b) {
  Guards common;
  for (const auto& [condition, node] : a) {
    if (const auto other = b.find(condition); other != b.end()) common[condition] = std::min(node, other->second);
  }
  return common;
}

/// One operator, and the cells that it does the work of.
struct Shared {
  Cell cell;
  Guards guards;
  std::vector<std::uint32_t> members;
  std::uint32_t last_input = 0;
};

bool starts_alike(const Bits& a, const Bits& b) {
  const std::size_t common = std::min(a.size(), b.size());
  // An adder has a bit more than its operands.
  const auto equal = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  return !all_constant(a) && equal + 1 >= common && 2 * common > std::max(a.size(), b.size());
}

/// Whether a multiplexer before one operator is smaller than two. May swap the operands of `other` to make it so.
bool pays(const Cell& one, Cell& other) {
  if (one.kind != other.kind || (one.style == Style::block) != (other.style == Style::block) ||
      one.takes_dsps() != other.takes_dsps() || one.instance != other.instance)
    return false;
  if (one.divides()) return one.b == other.b;
  if (starts_alike(one.a, other.b) || starts_alike(one.b, other.a)) {
    std::swap(other.a, other.b);
    std::swap(other.written.a, other.written.b);
  }
  if (!starts_alike(one.a, other.a) && !starts_alike(one.b, other.b)) return false;
  return one.kind == Cell::Kind::add ||
         (one.takes_dsps() && one.was_signed == other.was_signed && one.written.zeros == other.written.zeros);
}

class Sharer {
 public:
  Sharer(Netlist& net, const Origins& origins) : net_(net), origins_(origins), users_(net) {}

  bool run() {
    for (std::uint32_t i = 0; i < net_.cells.size(); ++i) {
      const Cell::Kind kind = net_.cells[i].kind;
      if (kind != Cell::Kind::less && kind != Cell::Kind::read && !adds_scaled(net_.cells[i], 2)) offer(i);
    }
    std::erase_if(operators_, [](const Shared& shared) { return shared.members.size() < 2; });
    for (const Shared& shared : operators_) replace_members(shared);
    return !operators_.empty();
  }

 private:
  /// Whether a term of this sum is a product by a constant in a DSP slice, which will take the adder in.
  [[nodiscard]] bool adds_scaled(const Cell& cell, int depth) const {
    if (cell.kind != Cell::Kind::add || depth == 0) return false;
    return std::ranges::any_of(std::array{&cell.a, &cell.b}, [&](const Bits* operand) {
      const Node& source = net_.node((*operand)[operand->size() / 2]);
      if (source.op != Op::result) return false;
      const Cell& term = net_.cells[source.in[0]];
      return (term.takes_dsps() && all_constant(term.b)) || adds_scaled(term, depth - 1);
    });
  }

  /// Follows `bit` through the arms of a case, up to one `if`, and returns the last multiplexer that alone takes it.
  std::uint32_t follow(Bit bit, Guards& guards) const {
    std::uint32_t node = node_of(bit);
    for (int step = 0; step < kMostBranches; ++step) {
      const auto user = users_.sole(bit_of(node));
      if (!user || net_.node(*user).op != Op::branch) break;
      const auto& [condition, then, otherwise] = net_.node(*user).in;
      if (node_of(condition) == node || node_of(then) == node_of(otherwise)) break;
      guards.try_emplace(node_of(then) == node ? condition : invert(condition), node_of(*user));
      node = node_of(*user);
      if (!origins_.is_case(net_.nodes[node].origin)) break;
    }
    return node;
  }

  void offer(std::uint32_t index) {
    Shared offered{net_.cells[index], {}, {index}};
    std::vector<std::uint32_t> ends;
    for (const Bit result : offered.cell.results()) {
      if (!users_.any(result)) continue;
      Guards guards;
      ends.push_back(follow(result, guards));
      offered.guards = ends.size() == 1 ? guards : common_guards(offered.guards, guards);
      if (offered.guards.empty()) return;
    }
    if (ends.empty()) return;
    offered.last_input = offered.cell.first;
    for (const std::size_t rival : ending_at_[ends[ends.size() / 2]]) {
      if (join(operators_[rival], offered)) return;
    }
    for (const std::uint32_t end : ends) {
      if (ending_at_[end].size() < kMostRivals) ending_at_[end].push_back(operators_.size());
    }
    operators_.push_back(std::move(offered));
  }

  bool join(Shared& shared, Shared& offered) {
    const auto excludes = [&](const auto& guard) { return offered.guards.contains(invert(guard.first)); };
    const auto guard = std::ranges::find_if(shared.guards, excludes);
    if (guard == shared.guards.end() || !pays(shared.cell, offered.cell)) return false;
    const Bit condition = guard->first;
    // An operand that came after one of the multiplexers might close a loop.
    const std::uint32_t last_input = std::max({shared.last_input, offered.last_input, node_of(condition)});
    if (last_input >= std::min(guard->second, offered.guards.at(invert(condition)))) return false;

    Cell& cell = shared.cell;
    const Cell& other = offered.cell;
    net_.origin = net_.nodes[cell.first].origin;
    const auto either = [&](const Bits& a, const Bits& b) {
      const std::size_t width = std::max(a.size(), b.size());
      if (cell.kind == Cell::Kind::add) {
        // What lies above the narrower sum does not matter to it.
        Bits chosen = a.size() < b.size() ? b : a;
        for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i)
          chosen[i] = net_.mux(condition, a[i], b[i], Op::branch);
        return chosen;
      }
      const bool is_signed = cell.kind == Cell::Kind::multiply;
      return choose(net_, condition, resized(a, width, is_signed), resized(b, width, is_signed), Op::branch);
    };
    cell.a = either(cell.a, other.a);
    cell.b = either(cell.b, other.b);
    cell.carry = net_.mux(condition, cell.carry, other.carry, Op::branch);
    cell.width = std::max(cell.width, other.width);
    cell.written.a = std::max(cell.written.a, other.written.a);
    cell.written.b = std::max(cell.written.b, other.written.b);
    shared.guards = common_guards(shared.guards, offered.guards);
    shared.members.push_back(offered.members[0]);
    shared.last_input = last_input;
    return true;
  }

  void replace_members(const Shared& shared) {
    net_.origin = net_.nodes[shared.cell.first].origin;
    const Bits results = net_.add_own_cell(shared.cell);
    for (const std::uint32_t member : shared.members) {
      const Cell& cell = net_.cells[member];
      for (std::uint32_t i = 0; i < cell.width; ++i) net_.nodes[cell.first + i] = {Op::wire, net_.origin, {results[i]}};
    }
  }

  Netlist& net_;
  const Origins& origins_;
  Users users_;
  std::vector<Shared> operators_;
  std::map<std::uint32_t, std::vector<std::size_t>> ending_at_;
};

}  // namespace

bool share_operators(Netlist& net, const Origins& origins) { return Sharer(net, origins).run(); }

}  // namespace starling::estimate
