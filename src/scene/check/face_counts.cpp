#include "scene/check/face_counts.h"

#include <fmt/core.h>

#include "geometry/triangle_mesh.h"
#include "scene/scene.h"

namespace plume {
namespace {

constexpr double max_total_faces = 1e7;

struct FaceCounter {
    size_t operator()(const Plane& /*plane*/) const { return 1; }
    size_t operator()(const Box& /*box*/) const { return 6; }
    size_t operator()(const Polygon& polygon) const { return polygon.points.size() - 2; }
    size_t operator()(const Mesh& mesh) const { return mesh.file.mesh->triangles.size(); }
    size_t operator()(const auto& shape) const { return shape.facet_count(); }
};

}  // namespace

FaceCounts count_faces(const Scene& scene) {
    FaceCounts counts;
    for (const Prop& prop : scene.world.props) {
        counts.drawn += static_cast<double>(std::visit(FaceCounter{}, prop.geometry));
    }
    for (const SceneCollider& entry : scene.colliders) {
        const auto faces = static_cast<double>(std::visit(FaceCounter{}, entry.collider.geometry));
        counts.drawn += entry.visible ? faces : 0;
        counts.collision += std::holds_alternative<Sphere>(entry.collider.geometry) ? 1 : faces;
    }
    return counts;
}

void check_face_limits(const Scene& scene, Diagnostics& diagnostics) {
    const FaceCounts counts = count_faces(scene);
    if (counts.collision > max_total_faces) {
        diagnostics.error("colliders",
                          fmt::format("have {:.3g} faces in all, and the limit is {:.3g}; use fewer or coarser ones",
                                      counts.collision, max_total_faces));
    } else if (counts.drawn > max_total_faces) {
        diagnostics.error(
            scene.world.props.empty() ? "colliders" : "world.props",
            fmt::format("bring the faces that are drawn to {:.3g}, and the limit is {:.3g}; use fewer or coarser ones",
                        counts.drawn, max_total_faces));
    }
}

}  // namespace plume
