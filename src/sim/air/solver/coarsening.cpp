#include "sim/air/solver/coarsening.h"

#include <numeric>

namespace plume::air {
namespace {

/// Volumes of air (nodes) and the openings between them (edges), in units of cells.
struct CellGraph {
    struct Node {
        /// In cells of this level.
        CellCoord coord;
        float volume;
        glm::vec3 centroid;
        glm::vec3 boundary_area;  ///< The area that is open to the outside, along each axis.
    };
    struct Edge {
        uint32_t first;
        uint32_t second;
        float area;
    };
    std::vector<Node> nodes;
    std::vector<Edge> edges;
};

bool is_black(const CellCoord& coord) {
    return (coord.x + coord.y + coord.z) % 2 == 1;
}

/// `indices` gets the grid's index of each node.
CellGraph graph_of(const MacGrid& grid, std::vector<uint32_t>& indices) {
    const CellCoord resolution = grid.resolution();
    const glm::uvec3 node_strides(1, resolution.x, resolution.x * resolution.y);
    CellGraph graph;
    grid.for_each_cell([&](const CellCoord& cell, size_t index) {
        const auto node = static_cast<uint32_t>(graph.nodes.size());
        glm::vec3 boundary_area(0.0F);
        for (int axis = 0; axis < 3; ++axis) {
            if (cell[axis] == resolution[axis] - 1 && grid.has(index, flag::open_above(axis))) boundary_area[axis] += 1;
            if (!grid.has(index, flag::open_below(axis))) continue;
            if (cell[axis] == 0) {
                boundary_area[axis] += 1;
            } else {
                graph.edges.push_back({node - node_strides[axis], node, 1});
            }
        }
        graph.nodes.push_back({cell, 1, cell, boundary_area});
        indices.push_back(static_cast<uint32_t>(index));
    });
    return graph;
}

/// Union-find. For each node, the lowest-numbered node connected to it within its 2×2×2 group.
std::vector<uint32_t> find_aggregates(const CellGraph& graph) {
    std::vector<uint32_t> roots(graph.nodes.size());
    std::iota(roots.begin(), roots.end(), 0);
    const auto find_root = [&](uint32_t node) {
        while (roots[node] != node) node = roots[node] = roots[roots[node]];
        return node;
    };
    for (const CellGraph::Edge& edge : graph.edges) {
        if (graph.nodes[edge.first].coord / 2 != graph.nodes[edge.second].coord / 2) continue;
        const uint32_t first = find_root(edge.first);
        const uint32_t second = find_root(edge.second);
        roots[std::max(first, second)] = std::min(first, second);
    }
    for (uint32_t& root : roots) root = roots[root];
    return roots;
}

/// Returns each node's parent on the coarser level. Red parents are numbered first.
std::vector<uint32_t> number_aggregates(const CellGraph& graph) {
    const std::vector<uint32_t> roots = find_aggregates(graph);
    std::vector<uint32_t> parents(roots.size());
    uint32_t count = 0;
    for (const bool black : {false, true}) {
        for (size_t node = 0; node < roots.size(); ++node) {
            if (is_black(graph.nodes[node].coord / 2) != black) continue;
            parents[node] = roots[node] == node ? count++ : parents[roots[node]];
        }
    }
    return parents;
}

/// `produce(add)` calls `add(list, item)` for every item. It runs twice: to count the items, then to store them.
template <class Item, class Produce>
CompressedLists<Item> build_lists(size_t list_count, const Produce& produce) {
    CompressedLists<Item> lists;
    lists.offsets.resize(list_count + 1);
    produce([&](uint32_t list, const Item&) { ++lists.offsets[list + 1]; });
    std::partial_sum(lists.offsets.begin(), lists.offsets.end(), lists.offsets.begin());
    lists.items.resize(lists.offsets.back());
    std::vector<uint32_t> next = lists.offsets;
    produce([&](uint32_t list, const Item& item) { lists.items[next[list]++] = item; });
    return lists;
}

CellGraph::Node merged_node(const CellGraph& graph, std::span<const uint32_t> children) {
    CellGraph::Node sum{graph.nodes[children[0]].coord / 2, 0, glm::vec3(0.0F), glm::vec3(0.0F)};
    for (const uint32_t child : children) {
        const CellGraph::Node& node = graph.nodes[child];
        sum.volume += node.volume;
        sum.centroid += node.centroid * node.volume;
        sum.boundary_area += node.boundary_area;
    }
    sum.centroid /= sum.volume;
    return sum;
}

CellGraph coarsen(const CellGraph& fine, const std::vector<uint32_t>& parents,
                  const CompressedLists<uint32_t>& children) {
    const auto openings = build_lists<CellGraph::Edge>(children.size(), [&](const auto& add) {
        for (const CellGraph::Edge& edge : fine.edges) {
            const auto [first, second] = std::minmax(parents[edge.first], parents[edge.second]);
            if (first != second) add(first, {first, second, edge.area});
        }
    });
    CellGraph coarse;
    for (size_t node = 0; node < children.size(); ++node) {
        coarse.nodes.push_back(merged_node(fine, children[node]));
        const auto first_edge = std::ssize(coarse.edges);
        for (const CellGraph::Edge& opening : openings[node]) {
            const auto same = std::ranges::find(coarse.edges.begin() + first_edge, coarse.edges.end(), opening.second,
                                                &CellGraph::Edge::second);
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
CoarseLevel discretize(const CellGraph& graph, const CellCoord& resolution) {
    CoarseLevel level;
    level.neighbours = build_lists<CoarseLevel::Neighbour>(graph.nodes.size(), [&](const auto& add) {
        for (const auto& [first, second, area] : graph.edges) {
            const float weight = area / glm::distance(graph.nodes[first].centroid, graph.nodes[second].centroid);
            add(first, {second, weight});
            add(second, {first, weight});
        }
    });
    for (size_t index = 0; index < graph.nodes.size(); ++index) {
        const CellGraph::Node& node = graph.nodes[index];
        const glm::vec3 to_ghosts = glm::min(node.centroid + 1.0F, glm::vec3(resolution) - node.centroid);
        float diagonal = glm::dot(node.boundary_area, 1.0F / to_ghosts);
        for (const CoarseLevel::Neighbour& neighbour : level.neighbours[index]) diagonal += neighbour.weight;
        level.inverse_diagonal.push_back(diagonal > 0 ? 1 / diagonal : 0);
        if (!is_black(node.coord)) ++level.red_count;
    }
    return level;
}

/// Lists the grid indices under one node of the coarsest level.
void collect_cells(std::span<const CoarseLevel> levels, uint32_t node, std::vector<uint32_t>& cells) {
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

std::vector<CoarseLevel> build_coarse_levels(const MacGrid& grid) {
    std::vector<uint32_t> indices;
    CellGraph graph = graph_of(grid, indices);
    std::vector<CoarseLevel> levels;
    for (int span = 1; span < max_component(grid.resolution()); span *= 2) {
        const std::vector<uint32_t> parents = number_aggregates(graph);
        auto children = build_lists<uint32_t>(std::ranges::max(parents) + 1, [&](const auto& add) {
            for (uint32_t node = 0; node < parents.size(); ++node) add(parents[node], node);
        });
        graph = coarsen(graph, parents, children);
        levels.push_back(discretize(graph, grid.resolution()));
        levels.back().children = std::move(children);
    }
    for (uint32_t& child : levels.front().children.items) child = indices[child];
    return levels;
}

std::vector<std::vector<uint32_t>> find_sealed_regions(const std::vector<CoarseLevel>& levels) {
    std::vector<std::vector<uint32_t>> regions;
    for (uint32_t component = 0; component < levels.back().size(); ++component) {
        if (levels.back().inverse_diagonal[component] == 0) collect_cells(levels, component, regions.emplace_back());
    }
    return regions;
}

}  // namespace plume::air
