#include "geometry/infinite_plane.h"

namespace plume {

Facets tessellate_infinite_plane(const Vec3& center, const Vec3& unit_normal, double extent) {
    constexpr int rings = 9;
    const Vec3 tangent = tangent_to(unit_normal);
    const Vec3 bitangent = glm::cross(unit_normal, tangent);
    const std::array<Vec3, 4> corners{tangent + bitangent, bitangent - tangent, -tangent - bitangent,
                                      tangent - bitangent};
    const auto corner = [&](size_t index, double scale) { return center + corners[index % 4] * (extent * scale); };
    Facets facets{Facet::quad(corner(0, 1), corner(1, 1), corner(2, 1), corner(3, 1))};
    for (int ring = 0; ring < rings; ++ring, extent *= 4) {
        for (size_t side = 0; side < 4; ++side) {
            facets.push_back(Facet::quad(corner(side, 1), corner(side, 4), corner(side + 1, 4), corner(side + 1, 1)));
        }
    }
    return facets;
}

}  // namespace plume
