#pragma once

/// Voxelizes the colliders for the air: which faces they close, and each cell's distance from them.

#include <span>
#include <vector>

#include "sim/air/grid/grid_layout.h"

namespace plume {
struct Collider;
}

namespace plume::air {

using WallTriangle = std::array<Vec3, 3>;

/// Triangulates the colliders. An infinite plane becomes a square that covers `region`.
std::vector<WallTriangle> wall_triangles(std::span<const Collider* const> colliders, const Bounds& region);

/// For each index, bit k is set if a wall crosses the segment to the lower neighbour's centre along axis k.
std::vector<uint8_t> crossed_faces(const GridLayout& layout, std::span<const WallTriangle> walls);

/// The vector from the nearest point on any wall to a cell's centre, and its length, in cells.
struct WallDistance {
    glm::vec3 offset;
    float distance;
};

/// One for each index. Where no wall is within `max_distance` cells, the offset is zero and the distance is that limit.
std::vector<WallDistance> wall_distances(const GridLayout& layout, std::span<const WallTriangle> walls,
                                         double max_distance);

}  // namespace plume::air
