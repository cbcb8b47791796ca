#include "sim/air/coarsening.h"

#include <numeric>

namespace plume::air {
namespace {

/// Volumes of air (nodes) and the openings between them (edges), in units of cells.
struct Graph {
    struct Node {
        /// In cells of this level.
        Cell block;
        float volume;
        glm::vec3 centroid;
        glm::vec3 outlets;  ///< The area that is open to the outside, along each axis.
    };
    struct Edge {
        uint32_t first;
        uint32_t second;
        float area;
    };
    std::vector<Node> nodes;
    std::vector<Edge> edges;
};

bool is_black(const Cell& block) {
    return (block.x + block.y + block.z) % 2 == 1;
}

/// `indices` gets the grid's index of each node.
Graph graph_of(const Grid& grid, std::vector<uint32_t>& indices) {
    const Cell counts = grid.counts();
    const glm::uvec3 steps(1, counts.x, counts.x * counts.y);
    Graph graph;
    grid.for_cells([&](const Cell& at, size_t index) {
        const auto node = static_cast<uint32_t>(graph.nodes.size());
        glm::vec3 outlets(0.0F);
        for (int axis = 0; axis < 3; ++axis) {
            if (at[axis] == counts[axis] - 1 && grid.has(index, flag::open_above(axis))) outlets[axis] += 1;
            if (!grid.has(index, flag::open_below(axis))) continue;
            if (at[axis] == 0) {
                outlets[axis] += 1;
            } else {
                graph.edges.push_back({node - steps[axis], node, 1});
            }
        }
        graph.nodes.push_back({at, 1, at, outlets});
        indices.push_back(static_cast<uint32_t>(index));
    });
    return graph;
}

/// Union-find. For each node, the lowest-numbered node connected to it within its 2×2×2 group.
std::vector<uint32_t> roots_within_blocks(const Graph& graph) {
    std::vector<uint32_t> roots(graph.nodes.size());
    std::iota(roots.begin(), roots.end(), 0);
    const auto root_of = [&](uint32_t node) {
        while (roots[node] != node) node = roots[node] = roots[roots[node]];
        return node;
    };
    for (const Graph::Edge& edge : graph.edges) {
        if (graph.nodes[edge.first].block / 2 != graph.nodes[edge.second].block / 2) continue;
        const uint32_t first = root_of(edge.first);
        const uint32_t second = root_of(edge.second);
        roots[std::max(first, second)] = std::min(first, second);
    }
    for (uint32_t& root : roots) root = roots[root];
    return roots;
}

/// Returns each node's parent on the coarser level. Red parents are numbered first.
std::vector<uint32_t> choose_parents(const Graph& graph) {
    const std::vector<uint32_t> roots = roots_within_blocks(graph);
    std::vector<uint32_t> parents(roots.size());
    uint32_t count = 0;
    for (const bool black : {false, true}) {
        for (size_t node = 0; node < roots.size(); ++node) {
            if (is_black(graph.nodes[node].block / 2) != black) continue;
            parents[node] = roots[node] == node ? count++ : parents[roots[node]];
        }
    }
    return parents;
}

/// `produce(add)` calls `add(list, item)` for every item. It runs twice: to count the items, then to store them.
template <class Item, class Produce>
Lists<Item> collect(size_t list_count, const Produce& produce) {
    Lists<Item> lists;
    lists.starts.resize(list_count + 1);
    produce([&](uint32_t list, const Item&) { ++lists.starts[list + 1]; });
    std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
    lists.items.resize(lists.starts.back());
    std::vector<uint32_t> next = lists.starts;
    produce([&](uint32_t list, const Item& item) { lists.items[next[list]++] = item; });
    return lists;
}

Graph::Node merged_node(const Graph& graph, std::span<const uint32_t> children) {
    Graph::Node sum{graph.nodes[children[0]].block / 2, 0, glm::vec3(0.0F), glm::vec3(0.0F)};
    for (const uint32_t child : children) {
        const Graph::Node& node = graph.nodes[child];
        sum.volume += node.volume;
        sum.centroid += node.centroid * node.volume;
        sum.outlets += node.outlets;
    }
    sum.centroid /= sum.volume;
    return sum;
}

Graph merged(const Graph& fine, const std::vector<uint32_t>& parents, const Lists<uint32_t>& children) {
    const auto openings = collect<Graph::Edge>(children.size(), [&](const auto& add) {
        for (const Graph::Edge& edge : fine.edges) {
            const auto [first, second] = std::minmax(parents[edge.first], parents[edge.second]);
            if (first != second) add(first, {first, second, edge.area});
        }
    });
    Graph coarse;
    for (size_t node = 0; node < children.size(); ++node) {
        coarse.nodes.push_back(merged_node(fine, children[node]));
        const auto own = std::ssize(coarse.edges);
        for (const Graph::Edge& opening : openings[node]) {
            const auto same =
                std::ranges::find(coarse.edges.begin() + own, coarse.edges.end(), opening.second, &Graph::Edge::second);
            if (same == coarse.edges.end()) {
                coarse.edges.push_back(opening);
            } else {
                same->area += opening.area;
            }
        }
    }
    return coarse;
}

/// The finite-volume Laplacian: an edge's weight is its area over the distance between the centroids.
CoarseLevel equation_of(const Graph& graph, const Cell& counts) {
    CoarseLevel level;
    level.neighbours = collect<CoarseLevel::Neighbour>(graph.nodes.size(), [&](const auto& add) {
        for (const auto& [first, second, area] : graph.edges) {
            const float weight = area / glm::distance(graph.nodes[first].centroid, graph.nodes[second].centroid);
            add(first, {second, weight});
            add(second, {first, weight});
        }
    });
    for (size_t index = 0; index < graph.nodes.size(); ++index) {
        const Graph::Node& node = graph.nodes[index];
        const glm::vec3 to_ghosts = glm::min(node.centroid + 1.0F, glm::vec3(counts) - node.centroid);
        float diagonal = glm::dot(node.outlets, 1.0F / to_ghosts);
        for (const CoarseLevel::Neighbour& neighbour : level.neighbours[index]) diagonal += neighbour.weight;
        level.inverse_diagonal.push_back(diagonal > 0 ? 1 / diagonal : 0);
        if (!is_black(node.block)) ++level.red_count;
    }
    return level;
}

/// Lists the grid indices under one node of the coarsest level.
void list_cells(std::span<const CoarseLevel> levels, uint32_t node, std::vector<uint32_t>& cells) {
    std::vector<uint32_t> nodes{node};
    for (auto level = levels.rbegin(); level != levels.rend(); ++level) {
        cells.clear();
        for (const uint32_t parent : nodes) {
            cells.insert(cells.end(), level->children[parent].begin(), level->children[parent].end());
        }
        nodes = cells;
    }
    std::ranges::sort(cells);
}

}  // namespace

std::vector<CoarseLevel> coarse_levels(const Grid& grid) {
    std::vector<uint32_t> indices;
    Graph graph = graph_of(grid, indices);
    std::vector<CoarseLevel> levels;
    for (int span = 1; span < largest(grid.counts()); span *= 2) {
        const std::vector<uint32_t> parents = choose_parents(graph);
        auto children = collect<uint32_t>(std::ranges::max(parents) + 1, [&](const auto& add) {
            for (uint32_t node = 0; node < parents.size(); ++node) add(parents[node], node);
        });
        graph = merged(graph, parents, children);
        levels.push_back(equation_of(graph, grid.counts()));
        levels.back().children = std::move(children);
    }
    for (uint32_t& child : levels.front().children.items) child = indices[child];
    return levels;
}

std::vector<std::vector<uint32_t>> sealed_pockets(const std::vector<CoarseLevel>& levels) {
    std::vector<std::vector<uint32_t>> pockets;
    for (uint32_t body = 0; body < levels.back().size(); ++body) {
        if (levels.back().inverse_diagonal[body] == 0) list_cells(levels, body, pockets.emplace_back());
    }
    return pockets;
}

}  // namespace plume::air
