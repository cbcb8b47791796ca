#pragma once

#include <span>

#include "sim/colliders/response.h"
#include "sim/colliders/trace.h"
#include "sim/colliders/traveller.h"

namespace plume {

/// What the contact solver needs that is the same for all particles of an emitter.
struct ContactRules {
    const Scenery& scenery;  ///< All the colliders that do not move.
    /// Indexed like the scene's colliders.
    std::span<const Response> responses;
    /// A bounce that would land again within this many seconds becomes a resting contact.
    double shortest_hop;
};

/// In skins: a particle this close to a surface is touching it. It is the hit distance of a substep's first sweep, so
/// that a resting particle is held however slowly it would sink.
inline constexpr double touching = 1.5;

/// The part of a substep during which one particle moves. Without kinematic bodies, a step is one substep.
struct Stint {
    double seconds;
    double end;  ///< In seconds since the particle began to move in this step.
};

/// Advances the particle from `first_contact` to the end of the substep. Returns the last surface that it hit.
Side follow_contacts(const ContactRules& rules, const Stint& stint, Trace& trace, const Contact& first,
                     Traveller& traveller);

/// Sweeps one particle's step against the static colliders and, on a hit, rewrites its end position and velocity.
void resolve_contacts(const ContactRules& rules, const Flight& flight, size_t row, Block& block);

}  // namespace plume
