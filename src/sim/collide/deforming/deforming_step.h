#pragma once

#include "sim/collide/deforming/swept_mesh.h"
#include "sim/collide/solver/contact_solver.h"
#include "sim/collide/surface_queries.h"
#include "sim/particles/value_evaluator.h"

namespace plume {

/// The response of a deforming collider that has a spring.
struct DeformingSpring {
    uint32_t collider;
    Spring settings;
    ValueEvaluator margin;
};

/// One step of a block among deforming colliders. It follows the step among the rigid ones, sweeps the path that each
/// particle took there, and redoes the rest of the step from the first hit.
class DeformingStep {
public:
    /// Call before anything has collided. `sweeper` must have begun the same step.
    DeformingStep(const SweptMesh& mesh, const ContactContext& context, PointSweeper& sweeper, double start_time,
                  const Block& block);

    /// Adds to `acceleration`, and returns whether it changed.
    bool apply_spring(const DeformingSpring& spring, const StepMotion& motion, Column3& acceleration) const;
    void collide(const StepMotion& motion, Block& block) const;

private:
    /// Where a particle's path first meets the mesh.
    struct PathHit {
        SweptMesh::Waypoint safe_point;  ///< On the path, just before the hit.
        SweptMesh::Anchor anchor;
        size_t earlier_impacts;  ///< With rigid colliders.
    };

    RowSet rows_near(const StepMotion& motion, double margin) const;
    double start_of(const StepMotion& motion, size_t row) const;
    double skin_of(const StepMotion& motion, size_t row) const;
    std::optional<PathHit> find_hit(const StepMotion& motion, size_t row, std::span<const Impact> impacts) const;
    void respond(const StepMotion& motion, size_t row, const PathHit& hit, CollidingParticle& particle) const;
    bool resolve_against_rigid(const StepMotion& motion, size_t row, PointMass& state) const;

    const SweptMesh& mesh_;
    const ContactContext& context_;
    PointSweeper& sweeper_;
    double start_time_;
    // As they were before the rigid colliders changed them.
    Column life_;
    Column mobility_;
};

}  // namespace plume
