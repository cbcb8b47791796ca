#pragma once

/// Continuous collision detection and response for point particles. Start at `EmitterColliders::resolve`, which takes
/// a block that was integrated with no colliders through these stages (docs/internals/collision-detection.md has the
/// details):
///
///   broad_phase/    culls, with SIMD, the particles whose path is clear
///   narrow_phase/   sweeps the rest against faces and spheres, which a `CollisionWorld` holds
///   solver/         applies penalty springs, bounces, friction and resting contacts
///   kinematic/      divides the step into substeps near colliders that move
///   deforming/      sweeps the result against skinned and morphing models
///
/// `CollisionWorldCache` builds the search structures, which all emitters share.
/// The "skin" is the small distance at which particles are held off a surface (`CollisionWorld::skin`).

#include <memory>
#include <span>

#include "sim/collide/collision_world_cache.h"
#include "sim/step/step_motion.h"

namespace plume {

struct DragFactors;
struct Emitter;
struct KinematicBody;
struct PenaltySpring;
struct SimulationSetup;
class CollisionWorld;
class DeformingMesh;

/// The colliders that act on one emitter.
class EmitterColliders {
public:
    EmitterColliders(const SimulationSetup& setup, const Emitter& emitter, CollisionWorldCache& cache);
    ~EmitterColliders();
    EmitterColliders(EmitterColliders&&) noexcept;

    bool empty() const;

    /// Corrects the step's end state for springs and contacts. A particle that sticks gets a `mobility` of 0, and one
    /// that is killed a `life` of 0. `factors` are those of the step's integration, and `block` is the batch's own.
    /// Called from many threads at once.
    void resolve(const StepMotion& motion, DragFactors& factors, Block& block) const;

    /// As `clip_flight_to_surfaces` (free_flight.h), with these colliders.
    void clip_flight(const ParticleBatch& batch, float direction, Column& seconds) const;

    /// What surface_queries.h searches.
    struct Parts {
        const CollisionWorld& static_world;
        std::span<const KinematicBody> bodies;
        const std::vector<PenaltySpring>& springs;
        const std::vector<std::pair<size_t, PenaltySpring>>& kinematic_springs;  ///< Each with the index of its body.
        const DeformingMesh* deforming;                                          ///< Null if none deforms.
    };
    /// It must not be `empty`.
    Parts parts() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace plume
