// Breadth-first search, on the card's engine and on the CPU. docs/memory.md describes the files and the engine.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <utility>
#include <vector>

#include "starling/device.hpp"
#include "starling/timeline.hpp"

namespace starling {

inline constexpr std::uint32_t kMaxGraphNodes = 1U << 27;
inline constexpr std::uint64_t kMaxGraphEdges = 1U << 29;

struct Edge {
  std::uint32_t from;
  std::uint32_t to;
};

/// A directed graph, as compressed rows. Nodes count from 0.
class Graph {
 public:
  /// Throws InputError for an edge to or from a node past `nodes`.
  Graph(std::uint32_t nodes, std::span<const Edge> edges);

  [[nodiscard]] std::uint32_t nodes() const { return starts_.size() - 1; }
  /// Node n's edges are those from `starts()[n]` up to `starts()[n + 1]`.
  [[nodiscard]] std::span<const std::uint32_t> starts() const { return starts_; }
  [[nodiscard]] std::span<const std::uint32_t> targets() const { return targets_; }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> targets_;
};

struct GraphFile {
  Graph graph;
  std::uint32_t first_number = 0;  ///< What the file calls node 0: 1 in Matrix Market.
  std::uint32_t start = 0;         ///< MachSuite's own start, and otherwise the lowest node that the file can mean.
};

/// An edge list, Matrix Market or MachSuite's input, told apart by content. `undirected` adds each edge's reverse.
[[nodiscard]] GraphFile read_graph(const std::filesystem::path& path, bool undirected = false);

/// Edges between uniformly random nodes. The same arguments give the same graph on every platform.
[[nodiscard]] Graph random_graph(std::uint32_t nodes, std::uint64_t edges, std::uint64_t seed);

struct Levels {
  std::vector<std::uint32_t> order;   ///< The nodes that were reached, level by level, as a queue meets them.
  std::vector<std::uint64_t> counts;  ///< Of each level, from the start's own.

  friend bool operator==(const Levels&, const Levels&) = default;
};

struct SearchResult {
  Levels levels;
  std::uint64_t edge_tests = 0;  ///< As the card counted them.
  Timing timing;                 ///< From the graph in host memory to the levels.
  double upload_ms = 0;          ///< The two parts of `timing.modelled_ms`.
  double search_ms = 0;
  std::uint64_t search_cycles = 0;
};

/// Uploads the graph and searches it. The device must hold the "bfs" engine, and run nothing else meanwhile.
[[nodiscard]] SearchResult search_graph(Device& device, const Graph& graph, std::uint32_t start);

/// Tuned for one core: a queue, a visited bitmap, no branch on the data, and prefetches.
[[nodiscard]] Levels search_graph_on_cpu(const Graph& graph, std::uint32_t start);

/// The same, with the milliseconds of the best of three runs.
[[nodiscard]] std::pair<Levels, double> time_search_on_cpu(const Graph& graph, std::uint32_t start);

/// Throws CheckError at the first difference.
void verify_levels(const Levels& card, const Levels& cpu);

}  // namespace starling
