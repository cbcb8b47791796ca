#include "stage/prop_geometry.h"

#include "stage/prop_lods.h"

namespace plume {
namespace {

/// Glass casts no shadow. Nor does an infinite plane, or one above the scene would leave it dark.
bool casts_shadow(const Prop& prop) {
    return !std::holds_alternative<GlassMaterial>(prop.material) && !is_infinite(prop);
}

void append_transformed(const Facets& facets, const Pose& pose, Facets& result) {
    for (Facet facet : facets) {
        for (Vec3& corner : facet.vertices) corner = pose.to_world(corner);
        for (Vec3& normal : facet.normals) normal = pose.rotation * normal;
        result.push_back(facet);
    }
}

}  // namespace

bool is_infinite(const Prop& prop) {
    const auto* plane = std::get_if<Plane>(&prop.geometry);
    return plane != nullptr && !plane->size;
}

Facets static_shadow_casters(const World& world) {
    PropLods lods(world.props);
    const double max_error = lods.affordable_error();
    Facets result;
    for (const Prop& prop : world.props) {
        if (!casts_shadow(prop) || !prop.motion.is_static()) continue;
        const int level = lods.level_for(prop, max_error);
        lods.prepare(prop, level);
        append_transformed(lods.tessellate(prop, level), AnimatedTransform(prop.motion).at(0), result);
    }
    return result;
}

std::vector<MovingCaster> moving_shadow_casters(const World& world) {
    PropLods lods(world.props);
    const double max_error = lods.affordable_error();
    std::vector<MovingCaster> result;
    for (const Prop& prop : world.props) {
        if (!casts_shadow(prop) || prop.motion.is_static()) continue;
        const int level = lods.level_for(prop, max_error);
        lods.prepare(prop, level);
        result.push_back({lods.tessellate(prop, level), AnimatedTransform(prop.motion)});
    }
    return result;
}

Facets pose_casters(std::span<const MovingCaster> casters, double time) {
    Facets result;
    for (const MovingCaster& caster : casters) append_transformed(caster.facets, caster.transform.at(time), result);
    return result;
}

Bounds moving_caster_bounds(const World& world) {
    PropLods lods(world.props);
    const double max_error = lods.affordable_error();
    Bounds result;
    for (const Prop& prop : world.props) {
        if (!casts_shadow(prop) || prop.motion.is_static()) continue;
        const RigidMotion& motion = prop.motion;
        const Rotation rotation = euler_rotation(motion.rotation.min);
        const int level = lods.level_for(prop, max_error);
        lods.prepare(prop, level);
        Bounds rotated;
        for (const Facet& facet : lods.tessellate(prop, level)) {
            for (const Vec3& corner : facet.vertices) {
                const Vec3 arm = corner - motion.pivot;
                rotated.grow(motion.rotation.is_constant() ? Bounds{rotation * arm, rotation * arm}
                                                           : Bounds{Vec3(-glm::length(arm)), Vec3(glm::length(arm))});
            }
        }
        const Bounds offsets = motion.offset.bounds().padded(lods.error_of(prop, level));
        result.grow(Bounds{motion.pivot + rotated.min + offsets.min, motion.pivot + rotated.max + offsets.max});
    }
    return result;
}

}  // namespace plume
