// Breadth-first searches of a random graph, each from the furthest node of the one before.
// Usage: bfs [NODES [SEARCHES]]
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr std::uint32_t kDegree = 16;
constexpr std::uint8_t kUnseen = 255;

struct Graph {
  std::vector<std::uint32_t> first_edge;
  std::vector<std::uint32_t> targets;
};

/// Returns how many nodes it reached.
std::uint32_t bfs(const Graph& graph, std::uint32_t start, std::vector<std::uint8_t>& level,
                  std::vector<std::uint32_t>& queue) {
  std::fill(level.begin(), level.end(), kUnseen);
  level[start] = 0;
  queue[0] = start;
  std::uint32_t tail = 1;
  for (std::uint32_t head = 0; head < tail; ++head) {
    const std::uint32_t node = queue[head];
    for (std::uint32_t edge = graph.first_edge[node]; edge < graph.first_edge[node + 1]; ++edge) {
      const std::uint32_t target = graph.targets[edge];
      if (level[target] != kUnseen) continue;
      level[target] = level[node] + 1;
      queue[tail++] = target;
    }
  }
  return tail;
}

int main(int argc, char** argv) {
  const std::uint32_t nodes = argc > 1 ? std::atoi(argv[1]) : 65536;
  const std::uint32_t searches = argc > 2 ? std::atoi(argv[2]) : 200;
  Graph graph;
  std::uint64_t state = 1;
  for (std::uint32_t node = 0; node <= nodes; ++node) graph.first_edge.push_back(node * kDegree);
  for (std::uint32_t edge = 0; edge < nodes * kDegree; ++edge) {
    state = state * 6364136223846793005 + 1442695040888963407;
    graph.targets.push_back((state >> 32) % nodes);
  }
  std::vector<std::uint8_t> level(nodes);
  std::vector<std::uint32_t> queue(nodes);
  std::uint64_t reached = 0;
  for (std::uint32_t search = 0, start = 0; search < searches; ++search) {
    const std::uint32_t count = bfs(graph, start, level, queue);
    reached += count;
    start = queue[count - 1];
  }
  std::printf("%lu\n", reached);
}
