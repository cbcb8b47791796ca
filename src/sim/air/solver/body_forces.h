#pragma once

#include "sim/air/solver/advection.h"

namespace plume::air {

/// The coefficients of the forces on the air, each already scaled by the substep's duration.
struct SubstepForces {
    float seconds;
    float confinement;  ///< The velocity gained per unit of vorticity × cell size.
    float friction;     ///< The fraction of its velocity that air beside a wall loses, per m/s of speed.
    float heat_decay;   ///< The factor by which cooling multiplies the heat.
    glm::vec3 wind;
};

/// Applies buoyancy, friction at walls and vorticity confinement (Fedkiw, Stam and Jensen, "Visual simulation of
/// smoke", 2001), cools the air, and stops it at closed faces. Overwrites `scratch` and `extra_scratch`.
void apply_body_forces(const MacGrid& grid, const SubstepForces& forces, AdvectedFields& fields,
                       AdvectedFields& scratch, VectorField& extra_scratch);

}  // namespace plume::air
