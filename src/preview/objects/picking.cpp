#include "preview/objects/picking.h"

namespace plume::preview {

namespace {

/// The slab test.
bool ray_hits_box(const ScreenProjection::Ray& ray, const Pose& pose, const Bounds& box, bool starts_at_eye) {
    const Vec3 origin = pose.to_local(ray.origin);
    const Vec3 direction = ray.direction * pose.rotation + 1e-12;
    const Vec3 to_min = (box.min - origin) / direction;
    const Vec3 to_max = (box.max - origin) / direction;
    const double entry = max_component(glm::min(to_min, to_max));
    // A box round the eye would take every click.
    return entry <= -max_component(-glm::max(to_min, to_max)) && (entry > 0 || !starts_at_eye);
}

}  // namespace

std::vector<Pick> pick_objects(std::span<const SceneObject> objects, double time, const ScreenProjection& projection,
                               Vec2 pixel, double reach, const std::function<Pickable(const SceneObject&)>& pickable) {
    enum Rank { marker, wireframe, solid };
    std::multimap<std::pair<Rank, double>, Pick> found;
    for (const SceneObject& object : objects) {
        const Pickable extent = pickable(object);
        if (extent == Pickable::no) continue;
        const Pose pose = object.pose_at(time);
        if (const std::optional<Vec3> position = object.position_at(time);
            position && projection.is_in_front(*position)) {
            const double distance = std::round(glm::distance(projection.to_screen(*position), pixel));
            const bool has_marker = !object.is_part || object.kind == ObjectKind::effect;
            if (has_marker && distance <= reach) found.insert({{marker, distance}, {object.id, !object.is_part}});
        }

        double nearest = infinity;
        for (size_t line = 0; extent == Pickable::wireframe_too && line < object.wireframe->lines.size(); ++line) {
            const auto& [from, to] = object.wireframe->lines[line];
            nearest = std::min(nearest, projection.distance_to_line(pixel, pose.to_world(from), pose.to_world(to)));
        }
        if (nearest <= reach / 2) found.insert({{wireframe, nearest}, {object.id, false}});

        const Bounds& bounds = object.wireframe->bounds;
        if (!object.is_solid || bounds.empty()) continue;
        const Bounds padded = bounds.padded(0.2 * reach * projection.metres_per_pixel(pose.to_world(bounds.center())));
        if (ray_hits_box(projection.ray_through(pixel), pose, padded, projection.view.perspective))
            found.insert({{solid, glm::length(bounds.size())}, {object.id, false}});
    }

    std::vector<Pick> picks;
    for (const auto& [rank, pick] : found) {
        if (std::ranges::count(picks, pick.id, &Pick::id) == 0) picks.push_back(pick);
    }
    return picks;
}

}  // namespace plume::preview
