#pragma once

#include <memory>
#include <span>

#include "geometry/rigid_motion.h"

namespace plume {

class CollisionWorld;

/// A `RigidMotion`, prepared for substeps and for bounding.
struct BodyAnimation {
    explicit BodyAnimation(const RigidMotion& motion);

    AnimatedTransform transform;
    Spline offsets;
    Spline angles;
    Vec3 pivot;
    bool is_attached;  ///< If so, the curves are only a part of its motion, which must be sampled.
};

/// Colliders that share one animation, and that particles cannot push. Their geometry is kept in the body's local
/// frame, so its grid and BVH are built once. Emitters share both parts.
struct KinematicBody {
    std::shared_ptr<const BodyAnimation> animation;
    std::shared_ptr<const CollisionWorld> geometry;
};

/// A conservative bound on where a kinematic body is during an interval, however many keys that has.
class BodyEnvelope {
public:
    BodyEnvelope(const KinematicBody& body, double start_time, double end_time);

    /// In world space.
    const Bounds& bounds() const { return bounds_; }
    /// Whether the body's surface may enter the region at any time. It is tighter and slower than `bounds`.
    bool may_enter(const Bounds& region) const;

private:
    /// Both set `max_turn_`, and return bounds on the pivot's shift. `times` are the interval's start, keys and end.
    Bounds follow_curves(const BodyAnimation& animation, std::span<const double> times);
    Bounds sample_poses(const AnimatedTransform& transform, const Vec3& pivot, std::span<const double> times);

    const CollisionWorld* geometry_;
    Pose start_;
    Vec3 start_pivot_;      ///< In world space.
    double max_shift_ = 0;  ///< Of the pivot, from its start.
    double max_turn_ = 0;   ///< How far the rotation can move a point, for each metre from the pivot.
    Bounds bounds_;
};

/// A kinematic body over a short interval, with its pose interpolated quadratically through the exact poses at the
/// start, the midpoint and the end. An instant is given as `time_left`, the seconds until the end.
class BodyMotion {
public:
    BodyMotion(const KinematicBody& body, double start_time, double end_time);

    const CollisionWorld& geometry() const { return *geometry_; }
    /// Exact, so that each interval starts bit for bit where the last one ended.
    const Pose& start() const { return start_; }
    const Pose& end() const { return end_; }
    Pose at(double time_left) const;
    /// The same, from the animation and not by interpolation. It does not depend on how a step is divided, so it is
    /// what decides on which side of the body a newborn particle is.
    Pose exact_at(double time_left) const;

    /// The world velocity of a point that is given in the body's frame.
    Vec3 velocity_of(const Vec3& local, double time_left) const { return derivative(time_left).to_world(local); }
    /// The world acceleration that a particle needs to keep a constant velocity in the body's frame.
    /// `relative_velocity` is that velocity, along the world's axes.
    Vec3 acceleration_of(const Vec3& local, const Vec3& relative_velocity, double time_left) const;

private:
    Pose derivative(double time_left) const;

    const CollisionWorld* geometry_;
    const AnimatedTransform* transform_;
    double end_time_;
    double duration_;
    Pose start_;
    Pose end_;
    /// The pose is end + time_left × (linear + time_left × quadratic), element by element.
    Pose linear_;
    Pose quadratic_;
};

/// Divides a step into substeps in which no kinematic body passes a keyframe or rotates far. A path that is straight in
/// the world is then nearly straight in each body's frame too.
class SubstepSchedule {
public:
    void plan(std::span<const KinematicBody* const> bodies, double start_time, double end_time);

    size_t substep_count() const { return times_.size() - 1; }
    double start_of(size_t substep) const { return times_[substep]; }
    double end_of(size_t substep) const { return times_[substep + 1]; }
    /// One for each body.
    std::span<const BodyMotion> body_motions(size_t substep) const {
        const size_t bodies = body_motions_.size() / substep_count();
        return std::span(body_motions_).subspan(substep * bodies, bodies);
    }

private:
    void split_at_keys(std::span<const KinematicBody* const> bodies, double start_time, double end_time);

    std::vector<double> keys_;
    std::vector<double> times_;
    std::vector<BodyMotion> body_motions_;
};

}  // namespace plume
