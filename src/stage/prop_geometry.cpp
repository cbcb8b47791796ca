#include "stage/prop_geometry.h"

namespace plume {
namespace {

/// Glass casts no shadow. Nor does an infinite plane, or one above the scene would leave it dark.
bool casts_shadow(const Prop& prop) {
    return !std::holds_alternative<GlassMaterial>(prop.material) && !is_infinite(prop);
}

}  // namespace

Facets tessellate(const Prop& prop) {
    return std::visit([](const auto& geometry) { return geometry.facets(); }, prop.geometry);
}

bool is_infinite(const Prop& prop) {
    const auto* plane = std::get_if<Plane>(&prop.geometry);
    return plane != nullptr && !plane->size;
}

void append_transformed(const Facets& facets, const Pose& pose, Facets& result) {
    for (Facet facet : facets) {
        for (Vec3& corner : facet.vertices) corner = pose.to_world(corner);
        for (Vec3& normal : facet.normals) normal = pose.rotation * normal;
        result.push_back(facet);
    }
}

Facets static_shadow_casters(const World& world) {
    Facets result;
    for (const Prop& prop : world.props) {
        if (!casts_shadow(prop) || !prop.motion.is_static()) continue;
        append_transformed(tessellate(prop), AnimatedTransform(prop.motion).at(0), result);
    }
    return result;
}

Bounds moving_caster_bounds(const World& world) {
    Bounds result;
    for (const Prop& prop : world.props) {
        if (!casts_shadow(prop) || prop.motion.is_static()) continue;
        const RigidMotion& motion = prop.motion;
        const Rotation rotation = euler_rotation(motion.rotation.min);
        Bounds rotated;
        for (const Facet& facet : tessellate(prop)) {
            for (const Vec3& corner : facet.vertices) {
                const Vec3 arm = corner - motion.pivot;
                rotated.grow(motion.rotation.is_constant() ? Bounds{rotation * arm, rotation * arm}
                                                           : Bounds{Vec3(-glm::length(arm)), Vec3(glm::length(arm))});
            }
        }
        const Bounds offsets = motion.offset.bounds();
        result.grow(Bounds{motion.pivot + rotated.min + offsets.min, motion.pivot + rotated.max + offsets.max});
    }
    return result;
}

}  // namespace plume
