#pragma once

#include "sim/clock.h"
#include "sim/emit/parent_link.h"
#include "sim/emit/spawn_event.h"
#include "sim/particles/value_evaluator.h"
#include "sim/step/step_trajectory.h"

namespace plume {

struct SimulationSetup;

/// Turns the deaths, collisions or paths of one emitter's particles into spawn events for one child emitter. A
/// `population` is a sub-emitter of itself, which respawns each particle that dies.
class SubEmitter {
public:
    /// `source` and `target` are indices into the setup's emitters, and are equal for a population.
    SubEmitter(const SimulationSetup& setup, size_t source, size_t target);

    /// Adds to `events` the spawn events of a step that ends at `end_tick`.
    void find_spawns(const StepTrajectory& trajectory, int64_t step, double end_tick, StepEvents& events) const;

private:
    class EventBuilder;

    void find_death_spawns(const StepTrajectory& trajectory, EventBuilder& builder) const;
    void find_collision_spawns(const StepTrajectory& trajectory, int64_t step, EventBuilder& builder) const;
    void find_path_spawns(const StepTrajectory& trajectory, EventBuilder& builder) const;

    size_t target_;
    Clock clock_;
    double start_;
    double stop_;
    ParentLink parent_;
    RandomKey key_;        ///< Of the target emitter.
    uint32_t population_;  ///< 0 for a child.
    double detail_;        ///< The child's detail divided by the parent's.
    ValueEvaluator count_;
    ValueEvaluator scale_;
    ValueEvaluator color_;
};

}  // namespace plume
