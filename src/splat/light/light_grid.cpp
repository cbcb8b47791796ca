#include "splat/light/light_grid.h"

#include "core/simd/column.h"

namespace plume {

LightGrid LightGrid::around(const Bounds& bounds, double cell_size) {
    constexpr int margin = 2;
    constexpr int vector_width = max_lanes;
    const auto index_of = [cell_size](const Vec3& point) {
        return glm::ivec3(glm::clamp(glm::floor(point / cell_size), -1e9, 1e9));
    };
    const glm::ivec3 first = index_of(bounds.min) - margin;
    glm::ivec3 count = index_of(bounds.max) + margin + 2 - first;
    count.x = (count.x + vector_width - 1) / vector_width * vector_width;
    return {cell_size, first, count};
}

BeamShadow::BeamShadow(const Vec3& direction) {
    const Vec3 epsilon(1e-6);
    to_light = glm::mix(direction, epsilon, glm::lessThan(glm::abs(direction), epsilon));
    inverse_to_light = 1.0F / to_light;
}

}  // namespace plume
