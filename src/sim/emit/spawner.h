#pragma once

#include "sim/emit/birth_schedule.h"
#include "sim/emit/emitter.h"
#include "sim/emit/spawn_event.h"
#include "sim/particles/trail_history.h"
#include "sim/particles/value_evaluator.h"

namespace plume {

struct SimulationSetup;
class EmitterColliders;
class FlameSampler;
class SurfaceSampler;

struct Goal;

/// For an emitter whose wipe releases: the last goal that acts on it. Until the front comes, goals hold its particles,
/// which otherwise stand still.
const Goal* holding_goal(const SimulationSetup& setup, const Emitter& emitter);

/// Initializes an emitter's new particles. It is stateless: a particle follows from its id and its spawn event alone.
class Spawner {
public:
    /// `emitter` is one of the setup's.
    Spawner(const SimulationSetup& setup, const Emitter& emitter);

    const BirthSchedule& births() const { return births_; }
    /// Offsets each particle by a random point of the flame. `flame` must outlive the spawner, and burn at every
    /// `spawn`.
    void spawn_in_flame(const FlameSampler& flame) { flame_ = &flame; }

    /// Fills `block` with the particles from `first_id` on, each as it is at the instant of its birth. `spawns` must
    /// cover those ids, or be empty for an emitter whose births all come from its `BirthSchedule`. A child starts on
    /// its parent's side of all `colliders`.
    void spawn(uint64_t first_id, size_t count, std::span<const SpawnEvent> spawns, const EmitterColliders& colliders,
               Block& block) const;

private:
    using RowSpawns = std::array<const SpawnEvent*, block_capacity>;

    void assign_birth_times(uint64_t first_id, Block& block, Column& times) const;
    void assign_birth_times(uint64_t first_id, std::span<const SpawnEvent> spawns, Block& block, Column& times,
                            RowSpawns& row_spawns) const;
    void sample_shape(const ParticleBatch& batch, const Column& times, Column3& offsets, Column3& velocity) const;
    void sample_velocity(const ParticleBatch& batch, const Column& times, const Column3& normals,
                         Column3& velocity) const;
    void apply_emitter_motion(const ParticleBatch& batch, const Column& times, Column3& offsets,
                              Column3& velocity) const;
    void apply_attachment(Block& block) const;
    void apply_colors(const Rng& rng, Block& block) const;
    void apply_parent_frame(const RowSpawns& spawns, Block& block) const;
    void keep_on_parents_side(const RowSpawns& spawns, const EmitterColliders& colliders, Block& block) const;
    void move_into_flame(const Rng& rng, const Column& times, const EmitterColliders& colliders, Block& block) const;

    Emitter emitter_;
    BirthSchedule births_;
    Clock clock_;
    RandomKey key_;
    std::optional<TrailHistory> history_;
    ShapeSampler shape_sampler_;
    std::shared_ptr<const SurfaceSampler> surface_sampler_;  ///< In its place, for a model.
    ValueEvaluator position_;
    ValueEvaluator rotation_;
    ValueEvaluator velocity_;  ///< The velocity, or the speed of a `VelocityCone`.
    ValueEvaluator life_;
    ValueEvaluator travel_;
    // Differentiated to get the emitter's own velocity, for `inherit`.
    Spline mean_position_;
    Spline mean_rotation_;
    std::optional<FlickerNoise> flicker_;
    std::optional<WipeFront> wipe_;
    ShapeSampler goal_sampler_;  ///< If a goal holds the particles, the wipe crosses its shape.
    std::optional<Picture> colors_;
    const FlameSampler* flame_ = nullptr;
};

}  // namespace plume
