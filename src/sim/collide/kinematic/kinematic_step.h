#pragma once

#include <deque>

#include "sim/collide/broad_phase/broad_phase.h"
#include "sim/collide/kinematic/kinematic_sweep.h"

namespace plume {

/// One step of a block among kinematic bodies. Each particle is swept against only the bodies that come near it, in
/// substeps that only their keys and rotations decide, so the cost does not grow with the square of the bodies.
/// It is working memory, which one thread reuses from step to step.
class KinematicStep {
public:
    void begin(std::span<const KinematicBody> bodies, double start_time, double end_time);

    /// Contains the body throughout the step.
    const Bounds& swept_bounds(size_t body) const { return envelopes_[body].bounds(); }

    /// The broad phase: the rows that may hit a body. It must precede `collide`. `min_skin` is the thinnest of any
    /// collider, static or not.
    RowSet find_candidates(const StepMotion& motion, double min_skin);

    /// As `collide_static`, but with the bodies too. It also moves a particle that is stuck to one.
    void collide(const ContactContext& context, const StepMotion& motion, size_t row, Block& block);

private:
    /// The substeps for one set of bodies.
    struct Plan {
        std::vector<const KinematicBody*> bodies;
        SubstepSchedule schedule;
        Plan* next = nullptr;  ///< With the same first body.
    };

    const SubstepSchedule& schedule_for(std::span<const KinematicBody* const> bodies);
    void select_bodies(size_t row, const Bounds& region);
    bool select_more_bodies(const Bounds& region);

    std::span<const KinematicBody> bodies_;
    double start_time_ = 0;
    double end_time_ = 0;
    std::vector<BodyEnvelope> envelopes_;
    PathBounds paths_;
    /// A bit matrix: for each row, `words_per_row_` words that tell whose swept bounds overlap its path's bounds.
    std::vector<uint64_t> overlaps_;
    size_t words_per_row_ = 0;
    std::vector<const KinematicBody*> selected_;  ///< For the particle at hand, ascending.
    std::deque<Plan> plans_;
    size_t plan_count_ = 0;
    std::vector<Plan*> plans_by_first_body_;  ///< The last is for no bodies.
};

}  // namespace plume
