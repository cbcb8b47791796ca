#include "sim/collide/collider.h"
#include "geometry/model/animated_surface.h"

namespace plume {
namespace {

/// The pose that a constant `motion` gives. Nothing if the collider is animated, or if the pose is the identity.
std::optional<Pose> static_pose(const RigidMotion& motion) {
    if (!motion.is_static() || motion == RigidMotion{}) return std::nullopt;
    return AnimatedTransform(motion).at(0);
}

void reject_step_interpolation(const VectorValue& value, const std::string& path, Diagnostics& diagnostics) {
    if (!value.curve || value.curve->interpolate != Interpolation::step) return;
    diagnostics.error(
        path + ".interpolate",
        R"(would make the collider jump past particles; use "linear" or "smooth", with close keys for a sudden move)");
}

}  // namespace

Fields Collider::fields() {
    return variant_fields(geometry, Presence::required) +
           Fields{{"name", slot(name), "For `--set`."},
                  {"response", slot(response, Presence::optional), "What contact does. It wins over the emitter's."},
                  affects.field(),
                  {"motion", slot(motion), "Translates and rotates it, by a constant or over time."},
                  motion.attach.field()};
}

void Collider::check(Diagnostics& diagnostics) const {
    check_variant(geometry, diagnostics);
    reject_step_interpolation(motion.offset, "motion.offset", diagnostics);
    reject_step_interpolation(motion.rotation, "motion.rotation", diagnostics);
}

bool Collider::deforms_with(const AnimatedSurface& surface) const {
    return deforms() && &std::get<ModelSurface>(geometry).surface->model() == &surface.model();
}

void Collider::simplify_model() {
    const auto* model = std::get_if<ModelSurface>(&geometry);
    if (model == nullptr || !model->surface || !model->surface->rigid_form()) return;
    const auto [mesh, frame] = *model->surface->rigid_form();
    if (frame && motion != RigidMotion{}) return;
    if (frame) motion.attach = {model->node, frame};
    geometry = Mesh{.file = {model->node, mesh}};
}

Facets Collider::facets() const {
    const auto* mesh = std::get_if<Mesh>(&geometry);
    Facets facets = mesh != nullptr ? mesh->unshaded_facets()
                                    : std::visit([](const auto& shape) { return shape.facets(); }, geometry);
    if (const std::optional<Pose> pose = static_pose(motion)) {
        for (Facet& facet : facets) {
            for (Vec3& vertex : facet.vertices) vertex = pose->to_world(vertex);
        }
    }
    return facets;
}

std::optional<Plane> Collider::infinite_plane() const {
    const auto* plane = std::get_if<Plane>(&geometry);
    if (plane == nullptr || plane->size) return std::nullopt;
    const std::optional<Pose> pose = static_pose(motion);
    return pose ? Plane{pose->to_world(plane->center), pose->rotation * plane->normal} : *plane;
}

std::optional<Sphere> Collider::sphere() const {
    const auto* local = std::get_if<Sphere>(&geometry);
    if (local == nullptr) return std::nullopt;
    const std::optional<Pose> pose = static_pose(motion);
    return pose ? Sphere{pose->to_world(local->center), local->radius} : *local;
}

}  // namespace plume
