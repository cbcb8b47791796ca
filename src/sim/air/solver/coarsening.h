#pragma once

#include <vector>

#include "sim/air/grid/active_region.h"

namespace plume::air {

/// The sums over a connected volume of air that its finite-volume equation needs, in cells of the finest grid.
struct Aggregate {
    float volume = 0;
    glm::vec3 moment{0.0F};
    /// Over the faces that are open to a ghost cell: their area, their normals, and normal · ghost cell's centre.
    float boundary_area = 0;
    glm::vec3 boundary_normals{0.0F};
    float boundary_moment = 0;

    void operator+=(const Aggregate& other);
    glm::vec3 centroid() const { return moment * (1 / volume); }
    /// The area that is open to the outside, over its mean distance from the centroid.
    float boundary_weight() const;
};

/// The pressure equation on one coarse multigrid level, built by aggregation. A node is a connected component of a
/// 2×2×2 block of the finer level, so air on two sides of a wall is never merged, however coarse the level.
///
/// A cell's first node is stored at the cell's index, so nearly all of the level is a seven-point stencil for SIMD.
/// The extra nodes of cells that a wall splits follow the grid in the same arrays, and their edges are in a list.
struct CoarseLevel : GridLayout {
    struct ExtraNode {
        CellCoord cell;
        Aggregate aggregate;
    };
    /// An edge with an extra node at one end or both.
    struct ExtraEdge {
        uint32_t lower;
        uint32_t upper;
        CellCoord upper_cell;
        int axis;
        float area;
        float weight;
    };
    /// A node of the finer level, where it or its parent is an extra node.
    struct ExtraChild {
        uint32_t child;
        uint32_t parent;
    };
    /// Each has a float for every node, and zero elsewhere.
    struct Arrays {
        std::array<ScalarField, 3> weights;  ///< Of the edge to the cell below, along each axis.
        ScalarField diagonal;  ///< Zero for a node that is an entire sealed region, whose pressure is undetermined.
        ScalarField inverse_diagonal;
        ScalarField rhs;
        ScalarField estimate;
        ScalarField scratch;
        size_t size;

        explicit Arrays(size_t count);
    };

    /// Values of `cell_kinds`. A full cell is all air, with no wall or ghost cell in or beside it. Any other that holds
    /// air has `first_partial` plus its position in `aggregates`.
    enum : uint32_t { empty_cell, full_cell, first_partial };

    int span;  ///< The side of a cell, in cells of the finest grid.
    GroupList grid_groups;
    GroupList node_groups;                 ///< `grid_groups`, then those of the extra nodes.
    std::vector<uint32_t> group_children;  ///< For each of `grid_groups`, the finer index of its first child.
    std::vector<uint32_t> group_parents;   ///< For each grid group of the finer level, the index of its first parent.
    Arrays arrays;
    std::vector<ExtraNode> extra_nodes;  ///< Their indices start at `size()`.
    std::vector<ExtraEdge> extra_edges;
    std::vector<ExtraChild> extra_children;

    std::vector<uint32_t> cell_kinds;
    std::vector<Aggregate> aggregates;
    VectorField areas;  ///< Of the edges that `Arrays::weights` has.

    CoarseLevel(const CellCoord& cells, int cell_span);
};

/// Empty levels from fine to coarse, ending with a single cell.
std::vector<CoarseLevel> make_coarse_levels(const GridLayout& grid);

/// Builds the levels for the region as it now is. The last has one node for each connected volume of air.
void coarsen(const ActiveRegion& region, std::span<CoarseLevel> levels);

/// The grid indices of each connected volume of air that has no opening to the outside.
std::vector<std::vector<uint32_t>> find_sealed_regions(const ActiveRegion& region, std::span<const CoarseLevel> levels);

}  // namespace plume::air
