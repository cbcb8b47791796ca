#include "stage/prop_geometry.h"

#include "geometry/model/animated_surface.h"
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

/// The triangles of a model's parts that are animated, or of those that are not.
Facets model_facets(const AnimatedSurface& surface, bool animated, double time) {
    std::vector<size_t> indices;
    for (size_t index = 0; index < surface.parts().size(); ++index) {
        if (surface.parts()[index].moves == animated) indices.push_back(index);
    }
    Facets facets;
    const std::vector<PosedVertices> posed = surface.pose_parts(indices, time, false);
    for (size_t part = 0; part < indices.size(); ++part) {
        const std::vector<uint32_t>& corners = surface.parts()[indices[part]].primitive->triangles;
        const std::vector<Vec3>& points = posed[part].positions;
        for (size_t first = 0; first < corners.size(); first += 3)
            facets.push_back(
                Facet::triangle(points[corners[first]], points[corners[first + 1]], points[corners[first + 2]]));
    }
    return facets;
}

/// In the prop's local space, without a model's animated parts.
Facets rigid_facets(const Prop& prop, PropLods& lods, double max_error) {
    if (prop.surface() != nullptr) return model_facets(*prop.surface(), false, 0);
    const int level = lods.level_for(prop, max_error);
    lods.prepare(prop, level);
    return lods.tessellate(prop, level);
}

/// For a motion that has no bounds in closed form.
Bounds sampled_caster_bounds(const Prop& prop, PropLods& lods, double max_error) {
    Bounds local = prop.surface() != nullptr ? prop.surface()->bounds() : Bounds{};
    for (const Facet& facet : rigid_facets(prop, lods, max_error)) local.grow(facet.bounds());
    if (local.empty()) return local;
    const Bounds bounds = AnimatedTransform(prop.motion).sampled_bounds(local);
    return bounds.padded(0.02 * max_component(bounds.size()));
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
        append_transformed(rigid_facets(prop, lods, max_error), AnimatedTransform(prop.motion).at(0), result);
    }
    return result;
}

std::vector<MovingCaster> moving_shadow_casters(const World& world) {
    PropLods lods(world.props);
    const double max_error = lods.affordable_error();
    std::vector<MovingCaster> result;
    for (const Prop& prop : world.props) {
        if (!casts_shadow(prop) || !prop.moves()) continue;
        const auto* model = std::get_if<ModelSurface>(&prop.geometry);
        result.push_back({prop.motion.is_static() ? Facets{} : rigid_facets(prop, lods, max_error),
                          AnimatedTransform(prop.motion), model != nullptr ? model->surface : nullptr});
    }
    return result;
}

Facets pose_casters(std::span<const MovingCaster> casters, double time) {
    Facets result;
    for (const MovingCaster& caster : casters) {
        append_transformed(caster.facets, caster.transform.at(time), result);
        if (caster.surface)
            append_transformed(model_facets(*caster.surface, true, time), caster.transform.at(time), result);
    }
    return result;
}

Bounds moving_caster_bounds(const World& world) {
    PropLods lods(world.props);
    const double max_error = lods.affordable_error();
    Bounds result;
    for (const Prop& prop : world.props) {
        if (!casts_shadow(prop) || !prop.moves()) continue;
        const RigidMotion& motion = prop.motion;
        if (motion.attach.frame || prop.surface() != nullptr) {
            result.grow(sampled_caster_bounds(prop, lods, max_error));
            continue;
        }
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
