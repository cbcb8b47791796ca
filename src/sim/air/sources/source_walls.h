#pragma once

#include <optional>
#include <vector>

#include "geometry/rigid_motion.h"
#include "geometry/shapes/plane.h"
#include "sim/air/sources/triangle_set.h"

namespace plume {
struct Air;
struct SimulationSetup;
}  // namespace plume

namespace plume::air {

/// The exact surface of a collider. The grid's closed faces cannot tell on which side of a wall a thin source lies.
struct SourceWall {
    std::optional<Plane> plane;            ///< An infinite one, with a unit normal.
    std::optional<TriangleSet> triangles;  ///< For all others.
    std::optional<AnimatedTransform> motion;
};

/// The rigid colliders that can reach a box of air.
std::vector<SourceWall> source_walls(const SimulationSetup& setup, const Air& air, const Bounds& box);

/// A wall at one instant. All points are in world space.
class PosedWall {
public:
    PosedWall(const SourceWall& wall, double time)
        : wall_(&wall), pose_(wall.motion ? wall.motion->at(time) : Pose()) {}

    bool is_moving() const { return wall_->motion.has_value(); }
    bool is_plane() const { return wall_->plane.has_value(); }
    /// For a plane: the signed distance along its normal.
    double height_of(const Vec3& point) const {
        return glm::dot(pose_.to_local(point) - wall_->plane->center, wall_->plane->normal);
    }
    /// The diagonal of its bounds.
    double extent() const { return is_plane() ? infinity : glm::length(wall_->triangles->bounds().size()); }

    bool is_within(const Vec3& point, double distance) const;
    /// As `is_within`, but quicker and conservative.
    bool may_be_within(const Vec3& point, double distance) const;
    bool separates(const Vec3& from, const Vec3& to) const;
    bool encloses(const Vec3& point) const { return !is_plane() && wall_->triangles->encloses(pose_.to_local(point)); }
    /// Conservative: false only if it neither encloses nor touches any point within `distance`.
    bool may_overlap(const Vec3& point, double distance) const;

private:
    const SourceWall* wall_;
    Pose pose_;
};

}  // namespace plume::air
