#pragma once

#include <glm/vec4.hpp>

#include "splat/light/fire_light.h"
#include "splat/light/lattice.h"
#include "splat/light/shade.h"
#include "splat/lights.h"
#include "splat/view.h"

namespace plume {

/// The inputs for lighting the grid's points. The volume of a light that is off is empty.
struct Illumination {
    const Lattice& lattice;
    const Volume& density;
    const View& view;
    const Smoke& smoke;
    Vec3 towards_sun, sun, sky_beam, bounce;
    const Volume& sun_depth;
    const std::array<Volume, 2>& sky_light;  ///< Each sums half of the sky's beams, so that two threads can sweep them.
    const Volume& bounce_light;
    std::span<const Shade> sun_shade, sky_shades;
    std::span<const Lamp> points, fires;
};

/// Computes the light that white smoke scatters to the eye, at the points of horizontal slice `y` that have smoke.
/// The density goes in the alpha.
void scatter_slice(const Illumination& illumination, int y, glm::vec4* light);

/// Samples `light` trilinearly at each particle, multiplies `albedo` by its colour and sets `density` to its alpha.
void multiply_by_light(const Lattice& lattice, const glm::vec4* light, const Columns& places, size_t count,
                       Columns& albedo, Column& density);

}  // namespace plume
