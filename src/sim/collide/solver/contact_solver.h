#pragma once

#include <span>

#include "sim/collide/narrow_phase/swept_path.h"
#include "sim/collide/response.h"
#include "sim/collide/solver/colliding_particle.h"

namespace plume {

/// What the contact solver needs that is the same for all particles of an emitter.
struct ContactContext {
    const CollisionWorld& static_world;  ///< All the colliders that do not move.
    /// Indexed like the scene's colliders.
    std::span<const Response> responses;
    /// A bounce that would land again within this many seconds becomes a resting contact.
    double min_bounce_time;
};

/// In skins: a particle this close to a surface is touching it. It is the hit distance of a substep's first sweep, so
/// that a resting particle is held however slowly it would sink.
inline constexpr double touch_distance = 1.5;

/// What a response does to a particle that hits the surface and moves on: any but `Bounce` slides without friction.
inline Bounce bounce_of(const Response& response) {
    const auto* bounce = std::get_if<Bounce>(&response);
    return bounce != nullptr ? *bounce : Bounce{0, 0};
}

/// The part of a substep during which one particle moves. Without kinematic bodies, a step is one substep.
struct Substep {
    double duration;
    double end_time;  ///< In seconds since the particle began to move in this step.
};

/// Advances the particle from `first_contact` to the end of the substep. Returns the last surface that it hit.
ContactSurface solve_contacts(const ContactContext& context, const Substep& substep, SweptPath& path,
                              const Contact& first_contact, CollidingParticle& particle);

/// Sweeps one particle's step against the static colliders and, on a hit, rewrites its end position and velocity.
void collide_static(const ContactContext& context, const StepMotion& motion, size_t row, Block& block);

}  // namespace plume
