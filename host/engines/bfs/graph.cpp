#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "starling/bfs.hpp"

namespace starling {
namespace {

void check_size(std::uint32_t nodes, std::uint64_t edges) {
  if (nodes == 0 || nodes > kMaxGraphNodes || edges > kMaxGraphEdges) {
    throw InputError(fmt::format("a graph has 1 to {} nodes and at most {} edges, not {} and {}", kMaxGraphNodes,
                                 kMaxGraphEdges, nodes, edges));
  }
}

}  // namespace

Graph::Graph(std::uint32_t nodes, std::span<const Edge> edges) {
  check_size(nodes, edges.size());
  starts_.resize(nodes + 1);
  targets_.resize(edges.size());
  for (const auto [from, to] : edges) {
    if (std::max(from, to) >= nodes) {
      throw InputError(fmt::format("the edge from {} to {} is outside a graph of {} nodes", from, to, nodes));
    }
    ++starts_[from];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) targets_[--starts_[edge->from]] = edge->to;
}

Graph random_graph(std::uint32_t nodes, std::uint64_t edges, std::uint64_t seed) {
  check_size(nodes, edges);
  std::mt19937_64 random(seed);
  std::vector<Edge> list(edges);
  for (Edge& edge : list) {
    edge.from = random() % nodes;
    edge.to = random() % nodes;
  }
  return {nodes, list};
}

Levels search_graph_on_cpu(const Graph& graph, std::uint32_t start) {
  constexpr std::size_t kAhead = 8;
  if (start >= graph.nodes()) throw InputError(fmt::format("the graph has no node {}", start));
  const std::uint32_t* starts = graph.starts().data();
  const std::uint32_t* targets = graph.targets().data();
  std::vector<std::uint64_t> seen(graph.nodes() / 64 + 1);
  Levels levels{.order = std::vector<std::uint32_t>(graph.nodes() + 2 * kAhead)};
  std::uint32_t* queue = levels.order.data();
  std::size_t head = 0;
  std::size_t tail = 1;
  queue[0] = start;
  seen[start / 64] = std::uint64_t{1} << start % 64;
  while (head < tail) {
    levels.counts.push_back(tail - head);
    for (const std::size_t level_end = tail; head < level_end; ++head) {
      __builtin_prefetch(starts + queue[head + 2 * kAhead]);
      __builtin_prefetch(targets + starts[queue[head + kAhead]]);
      for (std::uint32_t edge = starts[queue[head]], end = starts[queue[head] + 1]; edge < end; ++edge) {
        const std::uint32_t node = targets[edge];
        const std::uint64_t word = seen[node / 64];
        queue[tail] = node;
        tail += ~word >> node % 64 & 1;
        seen[node / 64] = word | std::uint64_t{1} << node % 64;
      }
    }
  }
  levels.order.resize(tail);
  return levels;
}

std::pair<Levels, double> time_search_on_cpu(const Graph& graph, std::uint32_t start) {
  Levels levels;
  const auto run = [&] { return thread_time_ns([&] { levels = search_graph_on_cpu(graph, start); }); };
  const double ns = std::min({run(), run(), run()});
  return {std::move(levels), ns / 1e6};
}

void verify_levels(const Levels& card, const Levels& cpu) {
  if (card.counts != cpu.counts) {
    const auto level = std::ranges::mismatch(card.counts, cpu.counts).in1 - card.counts.begin();
    throw CheckError(fmt::format("the card and the CPU count different nodes at level {}", level));
  }
  if (const auto [on_card, on_cpu] = std::ranges::mismatch(card.order, cpu.order); on_card != card.order.end()) {
    throw CheckError(fmt::format("the card reached node {} where the CPU reached {}", *on_card, *on_cpu));
  }
}

}  // namespace starling
