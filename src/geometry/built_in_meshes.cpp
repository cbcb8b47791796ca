#include "geometry/built_in_meshes.h"

#include <span>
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

/// A closed surface of revolution about Z, through the (radius, z) of `profile`, whose two ends are on the axis.
TriangleMesh revolve(std::span<const Vec2> profile, uint32_t sides) {
    TriangleMesh mesh{.points = {Vec3(0, 0, profile.front().y), Vec3(0, 0, profile.back().y)}};
    const auto rings = static_cast<uint32_t>(profile.size() - 2);
    const auto corner = [&](uint32_t ring, uint32_t side) { return 2 + ring * sides + side % sides; };
    for (uint32_t ring = 0; ring < rings; ++ring) {
        for (uint32_t side = 0; side < sides; ++side) {
            const double turns = (side + 0.5) / sides;
            const Vec2& point = profile[ring + 1];
            mesh.points.emplace_back(point.x * portable::cos_turns(turns), point.x * portable::sin_turns(turns),
                                     point.y);
            if (ring == 0) mesh.triangles.push_back({0, corner(0, side + 1), corner(0, side)});
            if (ring + 1 == rings) {
                mesh.triangles.push_back({1, corner(ring, side), corner(ring, side + 1)});
                continue;
            }
            mesh.triangles.push_back({corner(ring, side), corner(ring, side + 1), corner(ring + 1, side + 1)});
            mesh.triangles.push_back({corner(ring, side), corner(ring + 1, side + 1), corner(ring + 1, side)});
        }
    }
    return mesh;
}

/// A ball of 100 triangles, cut back by planes as stone fractures.
TriangleMesh broken_chunk() {
    TriangleMesh mesh = revolve(
        std::array<Vec2, 7>{{{0, -1}, {0.5, -0.87}, {0.87, -0.5}, {1, 0}, {0.87, 0.5}, {0.5, 0.87}, {0, 1}}}, 10);
    constexpr int cuts = 9;
    for (int cut = 0; cut < cuts; ++cut) {
        const double z = 1 - (2 * cut + 1.0) / cuts;
        const Vec3 normal(
            Vec2(portable::cos_turns(0.382 * cut), portable::sin_turns(0.382 * cut)) * std::sqrt(1 - z * z), z);
        const double offset = 0.4 + 0.25 * glm::fract(0.755 * cut);
        for (Vec3& point : mesh.points) point -= normal * std::max(glm::dot(point, normal) - offset, 0.0);
    }
    for (Vec3& point : mesh.points) point *= Vec3(0.7, 0.52, 0.42);
    return mesh;
}

/// Open, pointed at both ends, folded along its midrib and curled along its length.
TriangleMesh curled_leaf() {
    constexpr uint32_t rows = 5;
    const auto midrib = [](double along) { return Vec3(0, along - 0.5, 0.4 * (along - 0.5) * (along - 0.5)); };
    TriangleMesh mesh{.points = {midrib(0), midrib(1)}};
    for (uint32_t row = 0; row < rows; ++row) {
        const double along = (row + 1.0) / (rows + 1);
        const double half_width = 0.36 * portable::sin_turns(along / 2) * (1.1 - 0.5 * along);
        for (const double side : {-1.0, 0.0, 1.0})
            mesh.points.push_back(midrib(along) + half_width * Vec3(side, 0, 0.3 * side * side));
        for (const uint32_t first : {2 + 3 * row, 3 + 3 * row}) {
            if (row == 0) mesh.triangles.push_back({0, first + 1, first});
            if (row + 1 == rows) {
                mesh.triangles.push_back({1, first, first + 1});
                continue;
            }
            mesh.triangles.push_back({first, first + 1, first + 4});
            mesh.triangles.push_back({first, first + 4, first + 3});
        }
    }
    return mesh;
}

}  // namespace

std::optional<TriangleMesh> built_in_mesh(std::string_view name) {
    if (name == "builtin:knot") return trefoil_knot();
    if (name == "builtin:chunk") return broken_chunk();
    if (name == "builtin:leaf") return curled_leaf();
    if (name == "builtin:cube") {
        const double corner = std::sqrt(0.5);
        return revolve(std::array<Vec2, 4>{{{0, -0.5}, {corner, -0.5}, {corner, 0.5}, {0, 0.5}}}, 4);
    }
    if (name == "builtin:coin") {
        return revolve(
            std::array<Vec2, 6>{{{0, -0.045}, {0.4, -0.02}, {0.5, -0.045}, {0.5, 0.045}, {0.4, 0.02}, {0, 0.045}}}, 20);
    }
    return {};
}

}  // namespace plume
