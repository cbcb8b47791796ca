#pragma once

#include <span>

#include "sim/collide/emitter_colliders.h"

namespace plume {

class EmitterColliders;

/// A block's trajectory over one step, for sub-step queries such as child births. Instants are given as ages.
class StepTrajectory {
public:
    /// The block of `motion` must still be as at the start of the step, except for lifetimes that collisions cut short;
    /// `life` has the original ones. Sorts the impacts of `motion` by row, and drops those after a particle's death.
    StepTrajectory(const StepMotion& motion, const Column& life, const Column& end_age,
                   const EmitterColliders& colliders);

    const ParticleBatch& batch() const { return motion_.batch; }
    const EmitterColliders& colliders() const { return colliders_; }
    float start_age(size_t row) const { return motion_.batch.age[row]; }
    float end_age(size_t row) const { return end_age_[row]; }
    float life(size_t row) const { return life_[row]; }
    float active_life(size_t row) const {
        const std::vector<Column>& travel = batch().block.travel_time;
        return travel.empty() ? life_[row] : std::min(life_[row], travel[0][row]);
    }

    /// Alive at the start of the step. Dead particles may stay in a block for some steps before it is compacted.
    bool was_alive(size_t row) const { return start_age(row) < life_[row]; }
    /// Alive at the end of the step.
    bool is_alive(size_t row) const { return end_age(row) < batch().block.life[row]; }
    /// The impact that killed a particle, if one did.
    const Impact* fatal_impact(size_t row) const;
    /// The age at the particle's death or at the end of the step, whichever comes first.
    double last_age(size_t row) const;

    std::span<const Impact> impacts() const { return motion_.impacts; }
    std::span<const Impact> impacts_of(size_t row) const;
    double age_at(const Impact& impact) const { return double{start_age(impact.row)} + impact.seconds; }

    struct State {
        Vec3 position;
        Vec3 velocity;
    };
    /// Interpolates a particle's state between the ends of the step and its impacts.
    /// Among colliders it keeps to the straight chords that were tested against them, unless `is_only_drawn`.
    State at(size_t row, double age, bool is_only_drawn = false) const;

private:
    const StepMotion& motion_;
    const Column& life_;
    const Column& end_age_;
    const EmitterColliders& colliders_;
};

}  // namespace plume
