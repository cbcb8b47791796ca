#pragma once

#include "sim/air/advection.h"

namespace plume::air {

/// The forces within the air over one substep, each already multiplied by its length.
struct Impulses {
    float seconds;
    float confinement;  ///< The velocity gained for each m/s of swirl across a cell.
    float friction;     ///< The share of its velocity that air beside a wall loses for each m/s.
    float heat_kept;
    glm::vec3 wind;
};

/// Applies buoyancy, friction at walls and vorticity confinement (Fedkiw, Stam and Jensen, "Visual simulation of
/// smoke", 2001), cools the air, and stops it at closed faces. Overwrites `spare` and `more_spare`.
void accelerate(const Grid& grid, const Impulses& impulses, Cargo& cargo, Cargo& spare, Layers& more_spare);

}  // namespace plume::air
