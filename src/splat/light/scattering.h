#pragma once

#include <glm/vec4.hpp>

#include "splat/light/fire_light.h"
#include "splat/light/light_grid.h"
#include "splat/light/shadow_map.h"
#include "stage/lights.h"
#include "stage/view.h"

namespace plume {

/// The inputs for lighting the grid's points. The volume of a light that is off is empty.
struct ScatteringInputs {
    const LightGrid& grid;
    const ScalarVolume& density;
    const View& view;
    const SmokeScattering& smoke;
    Vec3 to_sun, sun, sky_beam, bounce;
    const ScalarVolume& sun_optical_depth;
    const std::array<ScalarVolume, 2>&
        sky_light;  ///< Each sums half of the sky's beams, so that two threads can sweep them.
    const ScalarVolume& bounce_light;
    std::span<const ShadowMap> sun_shadow_map, sky_shadow_maps;
    std::span<const SphereLight> point_lights, fires;
};

/// Computes the light that white smoke scatters to the eye, at the points of horizontal slice `y` that have smoke.
/// The density goes in the alpha.
void scatter_slice(const ScatteringInputs& inputs, int y, glm::vec4* light);

/// Samples `light` trilinearly at each particle, multiplies `albedo` by its colour and sets `density` to its alpha.
void multiply_by_light(const LightGrid& grid, const glm::vec4* light, const Column3& positions, size_t count,
                       Column3& albedo, Column& density);

}  // namespace plume
