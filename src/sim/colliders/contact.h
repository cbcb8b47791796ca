#pragma once

#include <span>

#include "sim/colliders/obstacles.h"
#include "sim/colliders/response.h"

namespace plume {

class Scenery;

struct ContactRules {
    const Scenery& scenery;
    /// By the collider's index in the setup.
    std::span<const Response> responses;
    /// A rebound that would land again within this many seconds becomes a rest.
    double shortest_hop;
};

/// Sweeps one particle's flight and, if it meets anything, rewrites its end.
void resolve_contacts(const ContactRules& rules, const Flight& flight, size_t row, Block& block);

}  // namespace plume
