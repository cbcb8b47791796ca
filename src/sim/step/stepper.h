#pragma once

#include <span>

#include "sim/collide/emitter_colliders.h"
#include "sim/emit/spawner.h"
#include "sim/emit/sub_emitter.h"
#include "sim/forces/force_field.h"
#include "sim/forces/region.h"

namespace plume {

/// The steps that one block takes in one go: from a whole tick to a later one, or to an instant before the next.
struct StepRange {
    int64_t from_tick;
    double to_tick;
    /// The particles that are born into the block during the range.
    uint64_t first_spawn_id = 0;
    size_t newborns = 0;
};

/// Advances blocks of one emitter: spawns, applies forces, integrates, collides and removes the dead. A particle's
/// result never depends on which block it is in, or on how time is cut into ranges.
class Stepper {
public:
    /// `emitter` is an index into the setup's emitters.
    Stepper(const SimulationSetup& setup, size_t emitter, std::span<const std::unique_ptr<ForceField>> force_fields,
            CollisionWorldCache& world_cache);

    const BirthSchedule& births() const { return spawner_.births(); }
    RandomKey key() const { return key_; }
    /// Whether its particles cause births, of children or of a population's replacements.
    bool has_sub_emitters() const { return !sub_emitters_.empty(); }
    /// Makes `run` fill `StepEvents::landings`.
    void record_landings() { records_landings_ = true; }
    /// As `Spawner::spawn_in_flame`.
    void spawn_in_flame(const FlameSampler& flame) { spawner_.spawn_in_flame(flame); }

    /// Leaves only live particles in `block`, and their ages in `age`. `spawns` are as for `Spawner::spawn`.
    void run(const StepRange& range, std::span<const SpawnEvent> spawns, Block& block, Column& age,
             StepEvents& events) const;

    /// As `Simulation::clip_flight`.
    void clip_flight(const ParticleBatch& batch, Column& before, Column& after) const;

    /// The air's velocity at each position, for a particle at rest there in the middle of its life.
    std::vector<Vec3> air_velocity_at(std::span<const Vec3> positions, double tick) const;

private:
    struct Scratch;
    /// A force field that affects this emitter, with its strength and region.
    struct BoundForce {
        const ForceField* field;
        ValueEvaluator strength;
        std::optional<Region> region;
    };
    /// A whole step, or its first part up to `end_tick`.
    struct StepInterval {
        int64_t step;
        double end_tick;
        bool has_newborns;
    };

    bool needs_trajectory() const { return history_ || has_sub_emitters() || settles_cards_; }
    bool compute_step_durations(const StepInterval& interval, const Block& block, const Column& age,
                                Scratch& scratch) const;
    void accumulate_forces(const StepInterval& interval, const ParticleBatch& batch, Scratch& scratch) const;
    void take_step(const StepInterval& interval, Block& block, const Column& age, Scratch& scratch,
                   StepEvents& events) const;
    void emit_events(const StepInterval& interval, const StepTrajectory& trajectory, Block& block,
                     StepEvents& events) const;
    void settle_cards(const StepInterval& interval, const StepMotion& motion, const StepTrajectory& trajectory,
                      Block& block) const;

    size_t emitter_;
    Clock clock_;
    RandomKey key_;
    Spawner spawner_;
    ValueEvaluator drag_;
    std::vector<BoundForce> forces_;
    std::vector<SubEmitter> sub_emitters_;
    std::optional<TrailHistory> history_;
    std::optional<Wrap> wrap_;
    bool needs_midpoint_ = false;
    bool needs_ages_ = false;  ///< Whether a step reads ages. If not, they are only needed to find the dead.
    bool records_landings_ = false;
    bool is_held_by_goal_ = false;
    bool settles_cards_ = false;  ///< Whether the particles are cards, and can come to lie on a collider.
    EmitterColliders colliders_;
};

}  // namespace plume
