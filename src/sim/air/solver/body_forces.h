#pragma once

#include "sim/air/grid/moving_walls.h"
#include "sim/air/solver/advection.h"

namespace plume::air {

/// The coefficients of the forces on the air, each already scaled by the substep's duration.
struct SubstepForces {
    float seconds;
    float confinement;  ///< The velocity gained per unit of vorticity × cell size.
    float friction;     ///< The fraction of its velocity that air beside a wall loses, per m/s of speed.
    float heat_decay;   ///< The factor by which cooling multiplies the heat.
    glm::vec3 wind;
    bool has_heat;  ///< If false the heat is zero everywhere, and is not touched.
};

/// Applies buoyancy, friction at walls and vorticity confinement (Fedkiw, Stam and Jensen, "Visual simulation of
/// smoke", 2001), and cools the air. Overwrites `scratch` and `extra_scratch`.
void apply_body_forces(const ActiveRegion& region, const SubstepForces& forces,
                       std::span<const MovingWalls::Cell> beside_moving_walls, AdvectedFields& fields,
                       AdvectedFields& scratch, VectorField& extra_scratch);

}  // namespace plume::air
