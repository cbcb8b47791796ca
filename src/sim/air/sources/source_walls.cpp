#include "sim/air/sources/source_walls.h"

#include "sim/air/environment.h"
#include "sim/air/grid/walls.h"
#include "sim/collide/collider.h"

namespace plume::air {
namespace {

/// The part of a moving collider's own frame that can ever be inside `box`.
Bounds reachable_region(const RigidMotion& motion, const Bounds& box) {
    if (motion.attach.frame) return {Vec3(coordinate_limits.min), Vec3(coordinate_limits.max)};
    const Bounds offsets = motion.offset.bounds();
    const Vec3 furthest =
        glm::max(glm::abs(box.max - offsets.min - motion.pivot), glm::abs(box.min - offsets.max - motion.pivot));
    return Bounds{motion.pivot, motion.pivot}.padded(glm::length(furthest));
}

}  // namespace

std::vector<SourceWall> source_walls(const SimulationSetup& setup, const Air& air, const Bounds& box) {
    std::vector<SourceWall> walls;
    for (const Collider* collider : colliders_of(setup, air)) {
        if (collider->deforms()) continue;
        SourceWall wall{.plane = collider->infinite_plane(), .triangles = {}, .motion = {}};
        if (!collider->motion.is_static()) wall.motion.emplace(collider->motion);
        if (wall.plane) {
            wall.plane->normal = normalize_or(wall.plane->normal, {0, 1, 0});
        } else {
            const Bounds region = wall.motion ? reachable_region(collider->motion, box) : box;
            std::vector<WallTriangle> triangles = wall_triangles({&collider, 1}, region);
            Bounds bounds;
            for (const WallTriangle& triangle : triangles) {
                for (const Vec3& corner : triangle) bounds.grow(corner);
            }
            if (triangles.empty() || !boxes_overlap(bounds, region)) continue;
            wall.triangles.emplace(std::move(triangles));
        }
        walls.push_back(std::move(wall));
    }
    return walls;
}

bool PosedWall::is_within(const Vec3& point, double distance) const {
    if (is_plane()) return std::abs(height_of(point)) <= distance;
    return wall_->triangles->closest_point(pose_.to_local(point), distance, distance).has_value();
}

bool PosedWall::may_be_within(const Vec3& point, double distance) const {
    return is_plane() ? is_within(point, distance) : wall_->triangles->may_be_within(pose_.to_local(point), distance);
}

bool PosedWall::separates(const Vec3& from, const Vec3& to) const {
    if (is_plane()) return (height_of(from) < 0) != (height_of(to) < 0);
    return wall_->triangles->intersects(pose_.to_local(from), pose_.to_local(to));
}

bool PosedWall::may_overlap(const Vec3& point, double distance) const {
    if (is_plane()) return is_within(point, distance);
    return squared_distance_to(wall_->triangles->bounds(), pose_.to_local(point)) <= distance * distance;
}

}  // namespace plume::air
