#include "geometry/built_in_meshes.h"

#include "core/math/portable_math.h"

namespace plume {
namespace {

Vec3 trefoil_at(double turns) {
    using portable::cos_turns, portable::sin_turns;
    return 0.15 * Vec3(sin_turns(turns) + 2 * sin_turns(2 * turns), 2 * cos_turns(2 * turns) - cos_turns(turns),
                       -1.2 * sin_turns(3 * turns));
}

TriangleMesh trefoil_knot() {
    constexpr uint32_t rings = 240;
    constexpr uint32_t sides = 24;
    constexpr double radius = 0.06;
    TriangleMesh mesh;
    for (uint32_t ring = 0; ring < rings; ++ring) {
        const Vec3 tangent = glm::normalize(trefoil_at((ring + 0.5) / rings) - trefoil_at((ring - 0.5) / rings));
        // The curve never runs along Z, so this frame is continuous all the way round.
        const Vec3 normal = glm::normalize(glm::cross(tangent, Vec3(0, 0, 1)));
        const Vec3 binormal = glm::cross(tangent, normal);
        for (uint32_t side = 0; side < sides; ++side) {
            const double turns = static_cast<double>(side) / sides;
            mesh.points.push_back(trefoil_at(static_cast<double>(ring) / rings) +
                                  radius *
                                      (normal * portable::cos_turns(turns) + binormal * portable::sin_turns(turns)));
            const auto corner = [&](uint32_t along, uint32_t round) {
                return (ring + along) % rings * sides + (side + round) % sides;
            };
            mesh.triangles.push_back({corner(0, 0), corner(0, 1), corner(1, 1)});
            mesh.triangles.push_back({corner(0, 0), corner(1, 1), corner(1, 0)});
        }
    }
    return mesh;
}

}  // namespace

std::optional<TriangleMesh> built_in_mesh(std::string_view name) {
    if (name == "builtin:knot") return trefoil_knot();
    return {};
}

}  // namespace plume
