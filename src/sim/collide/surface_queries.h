#pragma once

/// Questions about an emitter's colliders from outside the contact solver: where a child can be born, and what a card
/// lies on.

#include <optional>

#include "sim/collide/broad_phase/row_set.h"
#include "sim/collide/emitter_colliders.h"
#include "sim/collide/kinematic/kinematic_body.h"
#include "sim/collide/narrow_phase/face.h"
#include "sim/particles/card_pose.h"

namespace plume {

/// Moves points without crossing any collider, during one step. A point's side of a moving collider is always judged at
/// the collider's exact pose, as it is for a newborn particle. It is working memory, which one thread reuses.
class PointSweeper {
public:
    struct Waypoint {
        Vec3 position;
        double time;
    };

    void begin(const EmitterColliders& colliders, double start_time, double end_time);

    bool has_bodies() const { return !bodies_.empty() || deforming_ != nullptr; }
    /// See `CollisionWorld::lift_to_front`.
    Vec3 lift_to_front(const Vec3& point) const;

    /// `to` rounded to floats, or the nearest point to it that the surfaces in the way allow. Nothing if moving
    /// colliders leave no room.
    std::optional<Vec3> move(const Waypoint& from, const Waypoint& to);
    /// The same without the colliders that deform.
    std::optional<Vec3> move_among_rigid(const Waypoint& from, const Waypoint& to);
    /// The same without the moving colliders, which always succeeds.
    Vec3 move_among_static(const Vec3& from, const Vec3& to) const;

private:
    const CollisionWorld* static_world_ = nullptr;
    std::span<const KinematicBody> bodies_;
    const DeformingMesh* deforming_ = nullptr;
    double start_time_ = 0;
    double end_time_ = 0;
    std::vector<Bounds> swept_bounds_;  ///< For each body. Empty until the first `move`.
    std::vector<const KinematicBody*> nearby_;
    SubstepSchedule schedule_;
    std::vector<Sweep> sweep_storage_;
};

using Supports = std::array<std::optional<Support>, block_capacity>;

/// For each of `rows`, the surface that the particle touches at the end of a resolved step, if any. Within the margin
/// of a spring counts as touching. `start_time` is that of the step.
void find_supports(const EmitterColliders& colliders, const StepMotion& motion, double start_time, const RowSet& rows,
                   Supports& supports);

}  // namespace plume
