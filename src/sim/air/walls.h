#pragma once

#include <span>
#include <vector>

#include "sim/air/lattice.h"

namespace plume {
struct Collider;
}

namespace plume::air {

using Triangle = std::array<Vec3, 3>;

/// The colliders' surfaces. An endless plane becomes a square that reaches across `region`.
std::vector<Triangle> wall_triangles(std::span<const Collider* const> colliders, const Bounds& region);

/// For each index, bit k is set if a wall crosses the segment to the centre below along axis k.
std::vector<uint8_t> crossed_faces(const Lattice& lattice, std::span<const Triangle> walls);

/// From the nearest point of any wall to a cell's centre, in cells.
struct Clearance {
    glm::vec3 offset;
    float distance;
};

/// For each index. Where no wall is within `reach` cells, the offset is zero and the distance is `reach`.
std::vector<Clearance> clearances(const Lattice& lattice, std::span<const Triangle> walls, double reach);

}  // namespace plume::air
