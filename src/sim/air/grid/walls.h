#pragma once

/// Voxelizes the colliders for the air: which faces they close, and each cell's distance from them.

#include <span>
#include <vector>

#include "geometry/facet.h"
#include "sim/air/grid/grid_layout.h"

namespace plume {
struct Collider;
}

namespace plume::air {

using WallTriangle = std::array<Vec3, 3>;

/// The lower face of a cell along an axis.
struct GridFace {
    uint32_t index;
    int axis;

    bool operator==(const GridFace&) const = default;
};

/// Triangulates the colliders. An infinite plane becomes a square that covers `region`.
std::vector<WallTriangle> wall_triangles(std::span<const Collider* const> colliders, const Bounds& region);
void append_triangles(const Facets& facets, std::vector<WallTriangle>& triangles);

/// The faces where a wall crosses the segment between the two cell centres. A face may be listed more than once.
std::vector<GridFace> crossed_faces(const GridLayout& layout, std::span<const WallTriangle> walls);

/// The vector from the nearest point on any wall to a cell's centre, and its length, in cells.
struct WallDistance {
    glm::vec3 offset;
    float distance;
};

/// One for each index. Where no wall is within `max_distance` cells, the offset is zero and the distance is that limit.
std::vector<WallDistance> wall_distances(const GridLayout& layout, std::span<const WallTriangle> walls,
                                         double max_distance);
/// The same for the cells of `box` alone, in the order of `for_each_cell`.
std::vector<WallDistance> wall_distances(const GridLayout& layout, std::span<const WallTriangle> walls,
                                         double max_distance, const CellBox& box);

}  // namespace plume::air
