#include "geometry/shapes/mesh.h"

#include <fmt/format.h>

#include "geometry/rotation.h"
#include "geometry/triangle_mesh.h"

namespace plume {
namespace {

std::vector<Vec3> world_points(const Mesh& mesh) {
    if (!mesh.file.mesh) return {};
    const Rotation rotation = euler_rotation(mesh.rotation);
    std::vector<Vec3> points = mesh.file.mesh->points;
    for (Vec3& point : points) point = rotation * (mesh.scale * point) + mesh.position;
    return points;
}

}  // namespace

Fields Mesh::fields() {
    return {
        {"file", slot(file), "Its units are taken as metres. Materials and normals are ignored.", Presence::required},
        {"position", slot(position, coordinate_limits), "Where the file's origin goes."},
        {"rotation", slot(rotation, angle_limits), "About world X, then Y, then Z."},
        {"scale", scale_slot(scale), "Along the file's own axes."},
        {"crease_angle", slot(crease_angle, {0, 90, "degrees"}),
         "Faces that bend by less are shaded as one smooth surface. Particles meet the flat faces."}};
}

void Mesh::check(Diagnostics& diagnostics) const {
    double max_coordinate = 0;
    for (const Vec3& point : world_points(*this))
        max_coordinate = std::max(max_coordinate, max_component(glm::abs(point)));
    if (max_coordinate <= coordinate_limits.max) return;
    diagnostics.error("file", fmt::format("{} reaches {:.3g} m from the origin, and the limit is {:g}; lower `scale`",
                                          file.path, max_coordinate, coordinate_limits.max));
}

Facets Mesh::unshaded_facets() const {
    return file.mesh ? flat_facets({world_points(*this), file.mesh->triangles}) : Facets{};
}

Facets Mesh::facets() const {
    return file.mesh ? shaded_facets({world_points(*this), file.mesh->triangles}, crease_angle) : Facets{};
}

}  // namespace plume
