#include "sim/air/solver/coarsening.h"

#include <numeric>

namespace plume::air {
namespace {

CellCoord corner_coord(int corner) {
    return {corner & 1, corner >> 1 & 1, corner >> 2};
}

int corner_of(const CellCoord& cell) {
    return (cell.x & 1) | (cell.y & 1) << 1 | (cell.z & 1) << 2;
}

/// The air's own grid, as the finer of two levels.
struct FinestView {
    const ActiveRegion& region;

    const GridLayout& layout() const { return region.grid(); }
    const GroupList& groups() const { return region.groups(); }
    std::span<const CoarseLevel::ExtraNode> extra_nodes() const { return {}; }
    std::span<const CoarseLevel::ExtraEdge> extra_edges() const { return {}; }
    bool has_air(size_t index) const { return region.has(index, flag::inside); }
    bool is_full(size_t index) const { return region.has(index, flag::interior); }

    /// Of the opening to the air of the cell below.
    float area(size_t index, int axis) const {
        return region.has(index, flag::open_below(axis)) && has_air(index - layout().stride(axis)) ? 1 : 0;
    }

    Aggregate aggregate(size_t index, const CellCoord& cell) const {
        Aggregate result{.volume = 1, .moment = cell};
        if (is_full(index)) return result;
        for (int axis = 0; axis < 3; ++axis) {
            const auto add_boundary = [&](float side) {
                result.boundary_area += 1;
                result.boundary_normals[axis] += side;
                result.boundary_moment += side * result.moment[axis] + 1;
            };
            const size_t stride = layout().stride(axis);
            if (region.has(index, flag::open_below(axis)) && !has_air(index - stride)) add_boundary(-1);
            if (region.has(index, flag::open_above(axis)) && !has_air(index + stride)) add_boundary(1);
        }
        return result;
    }
};

/// A coarse level, with the same interface.
struct CoarseView {
    const CoarseLevel& level;

    const GridLayout& layout() const { return level; }
    const GroupList& groups() const { return level.grid_groups; }
    std::span<const CoarseLevel::ExtraNode> extra_nodes() const { return level.extra_nodes; }
    std::span<const CoarseLevel::ExtraEdge> extra_edges() const { return level.extra_edges; }
    bool has_air(size_t index) const { return level.cell_kinds[index] != CoarseLevel::empty_cell; }
    bool is_full(size_t index) const { return level.cell_kinds[index] == CoarseLevel::full_cell; }
    float area(size_t index, int axis) const { return level.areas[axis][index]; }

    glm::vec3 centre(const CellCoord& cell) const {
        return (glm::vec3(cell) + 0.5F) * static_cast<float>(level.span) - 0.5F;
    }
    Aggregate aggregate(size_t index, const CellCoord& cell) const {
        if (!is_full(index)) return level.aggregates[level.cell_kinds[index] - CoarseLevel::first_partial];
        const auto volume = static_cast<float>(level.span * level.span * level.span);
        return {.volume = volume, .moment = centre(cell) * volume};
    }
    /// `node` may be an extra one.
    glm::vec3 centroid(size_t node, const CellCoord& cell) const {
        if (node >= level.size()) return level.extra_nodes[node - level.size()].aggregate.centroid();
        return is_full(node) ? centre(cell) : aggregate(node, cell).centroid();
    }
};

/// Builds one level's nodes and edges from the finer level's. Only partial cells take much work. Their children are
/// numbered eight to a cell, and the finer level's extra nodes come after those.
template <class Finer>
class LevelBuilder {
public:
    LevelBuilder(const Finer& finer, CoarseLevel& level) : finer_(finer), level_(level) {
        for (int corner = 0; corner < 8; ++corner) corner_offsets_[corner] = finer.layout().corner_offset(corner);
    }

    void build() {
        clear();
        list_groups();
        classify_cells();
        find_components();
        number_nodes();
        sum_areas();
    }

private:
    struct PartialCell {
        CellCoord cell;
        uint32_t index;
        uint32_t first_child;
    };

    void clear() {
        level_.grid_groups.clear_in(level_.cell_kinds.data());
        for (ScalarField& areas : level_.areas) level_.grid_groups.clear_in(areas.data());
        level_.extra_nodes.clear();
        level_.extra_edges.clear();
        level_.extra_children.clear();
    }

    void list_groups() {
        std::vector<uint8_t> is_used(level_.size() / group_size);
        level_.group_parents.clear();
        for (const uint32_t start : finer_.groups().starts) {
            level_.group_parents.push_back(static_cast<uint32_t>(level_.index(finer_.layout().cell_at(start) / 2)));
            is_used[level_.group_parents.back() / group_size] = 1;
        }
        level_.grid_groups.starts.clear();
        level_.group_children.clear();
        for (size_t group = 0; group < is_used.size(); ++group) {
            if (is_used[group] == 0) continue;
            const CellCoord cell = level_.cell_at(group * group_size);
            if (glm::min(cell, level_.resolution() - 1) != cell) continue;  // only ghost cells
            level_.grid_groups.starts.push_back(static_cast<uint32_t>(group * group_size));
            level_.group_children.push_back(static_cast<uint32_t>(finer_.layout().index(2 * cell)));
        }
    }

    void classify_cells() {
        const auto full_area = static_cast<float>(level_.span * level_.span);
        for (size_t group = 0; group < level_.group_children.size(); ++group) {
            uint32_t index = level_.grid_groups.starts[group];
            uint32_t child = level_.group_children[group];
            CellCoord cell = level_.cell_at(index);
            const int end = std::min(cell.x + static_cast<int>(group_size), level_.resolution().x);
            for (; cell.x < end; ++cell.x, ++index, child += 2) {
                const auto is_full = [&](size_t offset) { return finer_.is_full(child + offset); };
                const auto has_air = [&](size_t offset) { return finer_.has_air(child + offset); };
                if (std::ranges::all_of(corner_offsets_, is_full)) {
                    level_.cell_kinds[index] = CoarseLevel::full_cell;
                    for (int axis = 0; axis < 3; ++axis) {
                        if (level_.cell_kinds[index - level_.stride(axis)] == CoarseLevel::full_cell)
                            level_.areas[axis][index] = full_area;
                    }
                } else if (std::ranges::any_of(corner_offsets_, has_air)) {
                    level_.cell_kinds[index] =
                        CoarseLevel::first_partial + static_cast<uint32_t>(partial_cells_.size());
                    partial_cells_.push_back({cell, index, child});
                }
            }
        }
    }

    /// For a node of the finer level, in `cell` of that level, whose parent cell is partial.
    uint32_t child_number(size_t node, const CellCoord& cell) const {
        const size_t first_extra = finer_.layout().size();
        if (node >= first_extra) return static_cast<uint32_t>(8 * partial_cells_.size() + (node - first_extra));
        return 8 * (level_.cell_kinds[level_.index(cell / 2)] - CoarseLevel::first_partial) + corner_of(cell);
    }

    uint32_t find_root(uint32_t child) {
        while (roots_[child] != child) child = roots_[child] = roots_[roots_[child]];
        return child;
    }

    void unite(uint32_t first, uint32_t second) {
        first = find_root(first);
        second = find_root(second);
        roots_[std::max(first, second)] = std::min(first, second);
    }

    /// Union-find, within each cell. A component's root is its lowest-numbered child.
    void find_components() {
        roots_.resize(8 * partial_cells_.size() + finer_.extra_nodes().size());
        std::iota(roots_.begin(), roots_.end(), 0);
        for (uint32_t partial = 0; partial < partial_cells_.size(); ++partial) {
            for (int corner = 1; corner < 8; ++corner) {
                const size_t child = partial_cells_[partial].first_child + corner_offsets_[corner];
                for (int axis = 0; axis < 3; ++axis) {
                    if ((corner >> axis & 1) == 0 || finer_.area(child, axis) == 0) continue;
                    unite(8 * partial + corner, 8 * partial + (corner ^ 1 << axis));
                }
            }
        }
        for (const CoarseLevel::ExtraEdge& edge : finer_.extra_edges()) {
            if (edge.upper_cell[edge.axis] % 2 == 0) continue;
            unite(child_number(edge.upper, edge.upper_cell),
                  child_number(edge.lower, edge.upper_cell - corner_coord(1 << edge.axis)));
        }
    }

    void number_nodes() {
        parents_.resize(roots_.size());
        level_.aggregates.assign(partial_cells_.size(), {});
        const size_t first_extra = level_.size();
        const auto adopt = [&](size_t child, uint32_t number, const CellCoord& cell, size_t index,
                               const Aggregate& air) {
            Aggregate& first_node = level_.aggregates[level_.cell_kinds[index] - CoarseLevel::first_partial];
            size_t parent = index;
            if (const uint32_t root = find_root(number); root != number) {
                parent = parents_[root];
            } else if (first_node.volume > 0) {
                parent = first_extra + level_.extra_nodes.size();
                level_.extra_nodes.push_back({cell, {}});
            }
            parents_[number] = static_cast<uint32_t>(parent);
            (parent == index ? first_node : level_.extra_nodes[parent - first_extra].aggregate) += air;
            if (parent != index || child >= finer_.layout().size())
                level_.extra_children.push_back({static_cast<uint32_t>(child), parents_[number]});
        };
        uint32_t number = 0;
        for (const auto& [cell, index, first_child] : partial_cells_) {
            for (int corner = 0; corner < 8; ++corner, ++number) {
                const size_t child = first_child + corner_offsets_[corner];
                if (finer_.has_air(child))
                    adopt(child, number, cell, index, finer_.aggregate(child, 2 * cell + corner_coord(corner)));
            }
        }
        size_t child = finer_.layout().size();
        for (const auto& [cell, air] : finer_.extra_nodes())
            adopt(child++, number++, cell / 2, level_.index(cell / 2), air);
    }

    /// The parent of one of the eight first children of the cell at `index`.
    uint32_t parent_of(size_t index, int corner) const {
        const uint32_t kind = level_.cell_kinds[index];
        return kind == CoarseLevel::full_cell ? static_cast<uint32_t>(index)
                                              : parents_[8 * (kind - CoarseLevel::first_partial) + corner];
    }

    void add_area(uint32_t lower, uint32_t upper, const CellCoord& upper_cell, int axis, float area) {
        if (std::max(lower, upper) < level_.size()) {
            level_.areas[axis][upper] += area;
        } else {
            level_.extra_edges.push_back({lower, upper, upper_cell, axis, area, 0});
        }
    }

    /// Adds the four finer edges across the lower face of a cell.
    void add_face(const CellCoord& cell, size_t index, size_t first_child, int axis) {
        for (int corner = 0; corner < 8; ++corner) {
            if ((corner >> axis & 1) != 0) continue;
            const float area = finer_.area(first_child + corner_offsets_[corner], axis);
            if (area > 0)
                add_area(parent_of(index - level_.stride(axis), corner | 1 << axis), parent_of(index, corner), cell,
                         axis, area);
        }
    }

    void sum_areas() {
        for (const auto& [cell, index, first_child] : partial_cells_) {
            for (int axis = 0; axis < 3; ++axis) {
                add_face(cell, index, first_child, axis);
                const size_t above = index + level_.stride(axis);
                if (level_.cell_kinds[above] != CoarseLevel::full_cell) continue;
                add_face(cell + corner_coord(1 << axis), above, first_child + 2 * finer_.layout().stride(axis), axis);
            }
        }
        const auto parent_of_node = [&](uint32_t node, const CellCoord& cell) {
            if (node >= finer_.layout().size()) return parents_[child_number(node, cell)];
            return parent_of(level_.index(cell / 2), corner_of(cell));
        };
        for (const CoarseLevel::ExtraEdge& edge : finer_.extra_edges()) {
            if (edge.upper_cell[edge.axis] % 2 == 1) continue;
            add_area(parent_of_node(edge.lower, edge.upper_cell - corner_coord(1 << edge.axis)),
                     parent_of_node(edge.upper, edge.upper_cell), edge.upper_cell / 2, edge.axis, edge.area);
        }

        // Areas are whole numbers, so the order in which equal edges are merged does not matter.
        std::vector<CoarseLevel::ExtraEdge>& edges = level_.extra_edges;
        const auto ends = [](const CoarseLevel::ExtraEdge& edge) { return uint64_t{edge.upper} << 32 | edge.lower; };
        std::ranges::sort(edges, {}, ends);
        size_t count = 0;
        for (const CoarseLevel::ExtraEdge& edge : edges) {
            if (count > 0 && ends(edges[count - 1]) == ends(edge)) {
                edges[count - 1].area += edge.area;
            } else {
                edges[count++] = edge;
            }
        }
        edges.resize(count);
    }

    Finer finer_;
    CoarseLevel& level_;
    std::array<size_t, 8> corner_offsets_{};
    std::vector<PartialCell> partial_cells_;
    std::vector<uint32_t> roots_;
    std::vector<uint32_t> parents_;
};

/// Zeroes the arrays, with room for the extra nodes, and lists the groups to sweep.
void reset_arrays(CoarseLevel& level) {
    CoarseLevel::Arrays& arrays = level.arrays;
    // The stencil kernels run over the extra nodes too, with weights of zero.
    const size_t needed = level.size() + level.extra_nodes.size() + level.stride(2) + group_size;
    if (arrays.size < needed) {
        arrays = CoarseLevel::Arrays(needed + level.extra_nodes.size());
    } else {
        level.node_groups.parallel_for_ranges([&](GroupRange range) {
            for (ScalarField* field : {&arrays.weights[0], &arrays.weights[1], &arrays.weights[2], &arrays.diagonal,
                                       &arrays.inverse_diagonal, &arrays.rhs, &arrays.estimate, &arrays.scratch}) {
                for (const uint32_t start : range.starts) std::fill_n(field->data() + start, group_size, 0.0F);
            }
        });
    }
    level.node_groups = level.grid_groups;
    for (size_t node = 0; node < level.extra_nodes.size(); node += group_size) {
        level.node_groups.starts.push_back(static_cast<uint32_t>(level.size() + node));
    }
}

/// The finite-volume Laplacian: an edge's weight is its area over the distance between the centroids.
void discretize(CoarseLevel& level) {
    const CoarseView view{level};
    CoarseLevel::Arrays& arrays = level.arrays;
    const auto weigh = [&](size_t lower, size_t upper, const CellCoord& upper_cell, int axis, float area) {
        return area / glm::distance(view.centroid(lower, upper_cell - corner_coord(1 << axis)),
                                    view.centroid(upper, upper_cell));
    };
    level.grid_groups.parallel_for_ranges([&](GroupRange range) {
        for (const uint32_t start : range.starts) {
            CellCoord cell = level.cell_at(start);
            for (size_t index = start; index < start + group_size; ++index, ++cell.x) {
                if (!view.has_air(index)) continue;
                const bool full = view.is_full(index);
                if (!full) arrays.diagonal[index] = view.aggregate(index, cell).boundary_weight();
                for (int axis = 0; axis < 3; ++axis) {
                    const size_t below = index - level.stride(axis);
                    if (full && view.is_full(below)) {
                        arrays.weights[axis][index] = static_cast<float>(level.span);
                    } else if (const float area = view.area(index, axis); area > 0) {
                        arrays.weights[axis][index] = weigh(below, index, cell, axis, area);
                    }
                }
            }
        }
    });
    for (size_t node = 0; node < level.extra_nodes.size(); ++node) {
        arrays.diagonal[level.size() + node] = level.extra_nodes[node].aggregate.boundary_weight();
    }
    for (CoarseLevel::ExtraEdge& edge : level.extra_edges) {
        edge.weight = weigh(edge.lower, edge.upper, edge.upper_cell, edge.axis, edge.area);
        arrays.diagonal[edge.lower] += edge.weight;
        arrays.diagonal[edge.upper] += edge.weight;
    }
    level.node_groups.parallel_for_ranges([&](GroupRange range) {
        for (const uint32_t start : range.starts) {
            for (size_t node = start; node < start + group_size; ++node) {
                float sum = arrays.diagonal[node];
                for (int axis = 0; axis < 3; ++axis)
                    sum += arrays.weights[axis][node] + arrays.weights[axis][node + level.stride(axis)];
                arrays.diagonal[node] = sum;
                arrays.inverse_diagonal[node] = sum > 0 ? 1 / sum : 0;
            }
        }
    });
}

/// Replaces each list of a level's nodes with the list of their children.
template <class Finer>
void descend(const CoarseLevel& level, const Finer& finer, std::vector<std::vector<uint32_t>>& regions) {
    std::vector<CoarseLevel::ExtraChild> by_parent = level.extra_children;
    std::ranges::stable_sort(by_parent, {}, &CoarseLevel::ExtraChild::parent);
    std::vector<bool> is_extra_child(finer.layout().size() + finer.extra_nodes().size());
    for (const CoarseLevel::ExtraChild& extra : by_parent) is_extra_child[extra.child] = true;

    for (std::vector<uint32_t>& nodes : regions) {
        std::vector<uint32_t> children;
        for (const uint32_t node : nodes) {
            const bool in_grid = node < level.size();
            if (!in_grid || !CoarseView{level}.is_full(node)) {
                auto extra = std::ranges::lower_bound(by_parent, node, {}, &CoarseLevel::ExtraChild::parent);
                for (; extra != by_parent.end() && extra->parent == node; ++extra) children.push_back(extra->child);
            }
            if (!in_grid) continue;
            const size_t first_child = finer.layout().index(2 * level.cell_at(node));
            for (int corner = 0; corner < 8; ++corner) {
                const size_t child = first_child + finer.layout().corner_offset(corner);
                if (finer.has_air(child) && !is_extra_child[child]) children.push_back(static_cast<uint32_t>(child));
            }
        }
        nodes = std::move(children);
    }
}

}  // namespace

void Aggregate::operator+=(const Aggregate& other) {
    volume += other.volume;
    moment += other.moment;
    boundary_area += other.boundary_area;
    boundary_normals += other.boundary_normals;
    boundary_moment += other.boundary_moment;
}

float Aggregate::boundary_weight() const {
    if (boundary_area == 0) return 0;
    const float distance = (boundary_moment - glm::dot(boundary_normals, centroid())) / boundary_area;
    return boundary_area / std::max(distance, 1.0F);
}

CoarseLevel::Arrays::Arrays(size_t count)
    : weights{ScalarField(count), ScalarField(count), ScalarField(count)},
      diagonal(count),
      inverse_diagonal(count),
      rhs(count),
      estimate(count),
      scratch(count),
      size(count) {}

CoarseLevel::CoarseLevel(const CellCoord& cells, int cell_span)
    : GridLayout(cells), span(cell_span), arrays(0), cell_kinds(size()), areas(*this) {}

std::vector<CoarseLevel> make_coarse_levels(const GridLayout& grid) {
    std::vector<CoarseLevel> levels;
    CellCoord cells = grid.resolution();
    for (int span = 2; cells != CellCoord(1); span *= 2) {
        cells = (cells + 1) / 2;
        levels.emplace_back(cells, span);
    }
    return levels;
}

void coarsen(const ActiveRegion& region, std::span<CoarseLevel> levels) {
    for (size_t depth = 0; depth < levels.size(); ++depth) {
        if (depth == 0) {
            LevelBuilder(FinestView{region}, levels[0]).build();
        } else {
            LevelBuilder(CoarseView{levels[depth - 1]}, levels[depth]).build();
        }
        reset_arrays(levels[depth]);
        discretize(levels[depth]);
    }
}

std::vector<std::vector<uint32_t>> find_sealed_regions(const ActiveRegion& region,
                                                       std::span<const CoarseLevel> levels) {
    std::vector<std::vector<uint32_t>> regions;
    const CoarseLevel& top = levels.back();
    const auto add_if_sealed = [&](size_t node) {
        if (top.arrays.diagonal[node] == 0) regions.push_back({static_cast<uint32_t>(node)});
    };
    if (!top.aggregates.empty()) add_if_sealed(top.index(CellCoord(0)));
    for (size_t node = 0; node < top.extra_nodes.size(); ++node) add_if_sealed(top.size() + node);
    if (regions.empty()) return regions;

    for (size_t depth = levels.size() - 1; depth > 0; --depth)
        descend(levels[depth], CoarseView{levels[depth - 1]}, regions);
    descend(levels[0], FinestView{region}, regions);
    return regions;
}

}  // namespace plume::air
