#pragma once

#include "splat/light/lattice.h"

namespace plume {

/// Parallel light on its way through the smoke.
struct Beam {
    Vec3 towards_light;  ///< A unit vector.
    double shadow = 1;   ///< Multiplies the density.
};

/// The optical depth between each point and the light.
void sweep_depth(const Lattice& lattice, const Volume& density, const Beam& beam, Volume& depth);

/// Adds to `light` the share that reaches each point, of which `multiple` has scattered on the way.
void sweep_light(const Lattice& lattice, const Volume& density, const Beam& beam, float multiple, Volume& light);

/// Light that has scattered goes on as if the smoke were this much thinner (Wrenninge, Kulla and Lundqvist 2013).
inline constexpr float scattered_extinction = 0.2F;

}  // namespace plume
