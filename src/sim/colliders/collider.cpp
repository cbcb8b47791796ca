#include "sim/colliders/collider.h"

namespace plume {
namespace {

/// The pose that a constant `motion` gives. Nothing if the collider is animated, or if the pose is the identity.
std::optional<Pose> placement_of(const Movement& motion) {
    if (!motion.is_still() || motion == Movement{}) return std::nullopt;
    return Course(motion).at(0);
}

void refuse_jumps(const VectorValue& value, const std::string& path, Findings& findings) {
    if (!value.curve || value.curve->interpolate != Interpolation::step) return;
    findings.error(
        path + ".interpolate",
        R"(would make the collider jump past particles; use "linear" or "smooth", with close keys for a sudden move)");
}

}  // namespace

Fields Collider::fields() {
    return typed_fields(geometry, Need::required) +
           Fields{{"name", slot(name), "For `--set`."},
                  {"response", slot(response, Need::optional), "What contact does. It wins over the emitter's."},
                  affects.field(),
                                {"motion", slot(motion), "Translates and rotates it, by a constant or over time."}};
}

void Collider::check(Findings& findings) const {
    check_typed(geometry, findings);
    refuse_jumps(motion.offset, "motion.offset", findings);
    refuse_jumps(motion.rotation, "motion.rotation", findings);
}

Facets Collider::facets() const {
    Facets facets = std::visit([](const auto& shape) { return shape.facets(); }, geometry);
    if (const std::optional<Pose> pose = placement_of(motion)) {
        for (Facet& facet : facets) {
            for (Vec3& corner : facet.corners) corner = pose->to_world(corner);
            for (Vec3& normal : facet.normals) normal = pose->rotation * normal;
        }
    }
    return facets;
}

std::optional<Plane> Collider::endless_plane() const {
    const auto* plane = std::get_if<Plane>(&geometry);
    if (plane == nullptr || plane->size) return std::nullopt;
    const std::optional<Pose> pose = placement_of(motion);
    return pose ? Plane{pose->to_world(plane->center), pose->rotation * plane->normal} : *plane;
}

std::optional<Sphere> Collider::sphere() const {
    const auto* given = std::get_if<Sphere>(&geometry);
    if (given == nullptr) return std::nullopt;
    const std::optional<Pose> pose = placement_of(motion);
    return pose ? Sphere{pose->to_world(given->center), given->radius} : *given;
}

}  // namespace plume
