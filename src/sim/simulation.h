#pragma once

/// The particle simulation: a `SimulationSetup` goes in, and the particles at any time come out.
///
/// `Simulation` cuts time into ranges of fixed steps, and runs one task for each block of particles
/// (simulation_tasks.cpp). Start reading at `Stepper` (step/stepper.h), which takes one block through a range: it
/// spawns (emit/), sums forces (forces/), integrates, and resolves collisions (collide/). particles/ has the storage
/// and the random numbers, air/ the fluid that carries particles, and snow/ the cover that landed ones build up.

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "sim/particles/block.h"

namespace plume {

class AirSimulation;
class SnowCover;
struct Checkpoint;
struct SimulationSetup;
struct Volume;

/// Steps a scene's particles deterministically. They depend on the setup and the time alone, bit for bit: not on the
/// threads, the instruction set, or the times that were sampled on the way.
class Simulation {
public:
    /// The most memory that `visit_and_cache` keeps. Chunks beyond it are stepped again on each visit.
    static constexpr size_t max_chunk_cache_bytes = 64 << 20;

    explicit Simulation(const SimulationSetup& setup);
    ~Simulation();
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    /// Moves the clock forward to `time`, in seconds. Throws InputError past a limit in sim/simulation_setup.h.
    void advance_to(double time);
    /// Sets a limit lower than `max_particles`.
    void set_particle_limit(double count);

    /// A copy of the state at the last whole step (sim/checkpoint.h). Not before the first `advance_to`.
    Checkpoint checkpoint() const;
    /// Goes back or forward to a checkpoint. With the same setup, the run goes on exactly as it did. With another setup
    /// on the same clock, emitters keep their particles by name, and the air and the snow keep what still fits.
    void restore(const Checkpoint& checkpoint);

    /// Makes `visit` show only one in `factor` of an emitter's particles, for a quick preview. All are still stepped.
    void set_decimation(size_t emitter, uint32_t factor);

    /// One block of particles at the current time, as a visitor sees it. Chunks are ordered by emitter, then by id.
    struct Chunk {
        size_t index;
        size_t emitter;
        /// The rows reserved for this chunk in a caller's array of `row_capacity()` rows. The batch may have fewer.
        size_t first_row;
        size_t rows;
        const ParticleBatch& batch;
    };
    size_t chunk_count() const;
    size_t row_capacity() const;

    /// The contiguous chunks and rows of one emitter.
    struct EmitterRange {
        size_t first_chunk = 0;
        size_t chunks = 0;
        size_t first_row = 0;
        size_t rows = 0;
        /// Every live particle has an id from `first_id` up to, but not including, `end_id`. Only after
        /// `restore` with fewer births may older particles have other ids, or share theirs with newer ones.
        uint64_t first_id = 0;
        uint64_t end_id = 0;
    };
    EmitterRange range_of(size_t emitter) const;
    /// Calls `visitor` for each chunk, from many threads at once.
    void visit(const std::function<void(const Chunk&)>& visitor) const;
    /// As `visit`, for the first of several passes. Between two steps a chunk is a copy that takes a partial step, and
    /// this keeps the copies for later visits at the same time. No other visit may run beside it.
    void visit_and_cache(const std::function<void(const Chunk&)>& visitor) const;
    /// Calls `visitor` for each chunk, in order, on this thread.
    void visit_in_order(const std::function<void(const Chunk&)>& visitor) const;

    /// For extrapolating a visited batch along its velocities, as motion blur does. Shortens each particle's seconds
    /// `before` and `after` the current time, so that its straight path passes no birth, death, end of `travel`, side
    /// of the `wrap` box or collider. Safe to call from a visitor.
    void clip_flight(size_t emitter, const ParticleBatch& batch, Column& before, Column& after) const;

    /// The air velocity that an emitter's particles would feel now, at up to `block_capacity` positions.
    std::vector<Vec3> air_velocity_at(size_t emitter, std::span<const Vec3> positions) const;

    struct Summary {
        size_t particles = 0;
        uint64_t state_hash = 0;  ///< Of every live particle's seed, position, velocity, age and life, and of the gas.
    };
    Summary summary() const;
    /// Whole steps taken so far, summed over the particles.
    uint64_t particle_steps() const;
    /// Particles that moving colliders have crushed in those steps.
    uint64_t crushed() const;

    /// One for each `air` force, in order. Each has been simulated to the end of the step that is in progress.
    std::vector<const AirSimulation*> air_boxes() const;
    /// A copy of the gas at the current time, for each `air` force that has a `volume`, in order. A loop may give two
    /// for each, which it fades between.
    std::vector<Volume> volumes() const;

    /// The snow cover as it last settled, at most a tenth of a second or one step ago. Null if the setup has no snow.
    const SnowCover* snow() const;
    /// For clearing the cover or restoring a copy. The particles do not depend on it.
    SnowCover* snow();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace plume
