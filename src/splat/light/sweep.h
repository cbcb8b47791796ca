/// Propagates directional light through the density grid, one slice at a time.

#pragma once

#include "splat/light/lattice.h"

namespace plume {

/// A directional light that passes through the smoke.
struct Beam {
    Vec3 towards_light;  ///< A unit vector.
    double shadow = 1;
};

/// Sets `depth` to the optical depth between each grid point and the light.
void sweep_depth(const Lattice& lattice, const Volume& density, const Beam& beam, Volume& depth);

/// Adds to `light` the beam's transmittance to each grid point, including multiple scattering.
void sweep_light(const Lattice& lattice, const Volume& density, const Beam& beam, float multiple, Volume& light);

/// Multiple scattering is approximated by scaling the extinction by this factor (Wrenninge, Kulla and Lundqvist 2013).
inline constexpr float scattered_extinction = 0.2F;

}  // namespace plume
