#include "splat/light/lattice.h"

#include "sim/column.h"

namespace plume {

Lattice Lattice::around(const Bounds& bounds, double cell) {
    constexpr int margin = 2;
    constexpr int vector = widest_vector;
    const auto index_of = [cell](const Vec3& point) {
        return glm::ivec3(glm::clamp(glm::floor(point / cell), -1e9, 1e9));
    };
    const glm::ivec3 first = index_of(bounds.low) - margin;
    glm::ivec3 count = index_of(bounds.high) + margin + 2 - first;
    count.x = (count.x + vector - 1) / vector * vector;
    return {cell, first, count};
}

}  // namespace plume
