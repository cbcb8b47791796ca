#include "splat/mesh/particle_mesh.h"

#include <algorithm>
#include <cassert>
#include "geometry/simplify.h"
#include "geometry/triangle.h"

namespace plume {
namespace {

/// Whether each edge is passed as often in one direction as in the other.
bool is_watertight(const TriangleMesh& mesh) {
    std::vector<std::pair<uint32_t, uint32_t>> forward, backward;
    for (const auto& corners : mesh.triangles) {
        for (size_t corner = 0; corner < 3; ++corner) {
            forward.emplace_back(corners[corner], corners[(corner + 1) % 3]);
            backward.emplace_back(corners[(corner + 1) % 3], corners[corner]);
        }
    }
    std::ranges::sort(forward);
    std::ranges::sort(backward);
    return forward == backward;
}

/// Judged by the sign of the volume.
bool all_face_outward(const TriangleMesh& mesh) {
    double volume = 0;
    for (size_t index = 0; index < mesh.triangles.size(); ++index)
        volume += glm::dot(mesh.triangle(index)[0], area_vector(mesh.triangle(index)));
    return volume > 1e-6;
}

ParticleMesh::Level make_level(const TriangleMesh& mesh, double crease_degrees, double error) {
    ParticleMesh::Level level{{mesh.points.begin(), mesh.points.end()}, mesh.triangles, {}, static_cast<float>(error)};
    for (const Facet& facet : shaded_facets(mesh, crease_degrees)) {
        const Vec3 flat = normalize_or(facet.area_vector(), {0, 1, 0});
        const auto normal = [&](size_t corner) {
            const Vec3 smooth = normalize_or(facet.normals[corner], flat);
            return glm::vec3(glm::dot(smooth, flat) < 0 ? -smooth : smooth);
        };
        level.normals.push_back({normal(0), normal(1), normal(2)});
    }
    assert(level.normals.size() == level.triangles.size());
    return level;
}

}  // namespace

ParticleMesh::ParticleMesh(const ParticleSolid& settings)
    : gloss(static_cast<float>(settings.gloss)), is_metal(settings.metal) {
    TriangleMesh mesh = *settings.file.mesh;
    Bounds bounds;
    for (const Vec3& point : mesh.points) bounds.grow(point);
    const Vec3 extent = bounds.size();
    for (Vec3& point : mesh.points) {
        point = (point - bounds.center()) / max_component(extent);
        radius = std::max(radius, static_cast<float>(glm::length(point)));
    }
    const int thinnest = extent.z <= std::min(extent.x, extent.y) ? 2 : extent.y <= extent.x ? 1 : 0;
    to_card = Rotation(0.0);
    for (int axis = 0; axis < 3; ++axis) to_card[(thinnest + 1 + axis) % 3][axis] = 1;
    is_closed = is_watertight(mesh) && all_face_outward(mesh);

    levels.push_back(make_level(mesh, settings.crease_angle, 0));
    for (const double error : {0.002, 0.008, 0.025, 0.06, 0.12}) {
        const TriangleMesh coarse = simplify(mesh, error);
        if (4 * coarse.triangles.size() < 3 * levels.back().triangles.size())
            levels.push_back(make_level(coarse, settings.crease_angle, error));
    }
}

const ParticleMesh::Level& ParticleMesh::level_for(float max_error) const {
    size_t index = levels.size() - 1;
    while (index > 0 && levels[index].error > max_error) --index;
    return levels[index];
}

float ParticleMesh::support(const glm::vec3& direction) const {
    float reach = 0;
    for (const glm::vec3& point : level_for(0.01F).points) reach = std::max(reach, glm::dot(point, direction));
    return reach;
}

}  // namespace plume
