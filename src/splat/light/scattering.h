#pragma once

#include <glm/vec4.hpp>

#include "splat/light/cascade_layout.h"
#include "splat/light/fire_light.h"
#include "splat/light/light_grid.h"
#include "splat/light/shadow_map.h"
#include "stage/lights.h"
#include "stage/view.h"

namespace plume {

/// The inputs for lighting the points of one cascade's grid. The beam of a light that is off has no volumes.
struct ScatteringInputs {
    std::span<const GridVolume> densities;  ///< Of every cascade that has smoke, then of every volume.
    size_t own;                             ///< This cascade's index in `densities`, and in each beam's volumes.
    const View& view;
    const SmokeScattering& smoke;
    Vec3 sun, sky_beam, bounce;
    const BeamShadow& sun_shadow;
    std::span<const BeamShadow> sky_shadows;
    const BeamShadow& bounce_shadow;
    std::span<const ShadowMap> sun_shadow_map, sky_shadow_maps;
    std::span<const SphereLight> point_lights, fires;
};

/// Computes the light that white smoke scatters to the eye, at the points of horizontal slice `y` that have smoke.
/// The density goes in the alpha.
void scatter_slice(const ScatteringInputs& inputs, int y, glm::vec4* light);

/// The result of `scatter_slice` for one cascade.
struct LitCascade {
    LightGrid grid;
    const glm::vec4* light = nullptr;  ///< Null for a cascade without smoke.
    float density_scale = 1;           ///< Converts the alpha to the optical depth of a cell of the nominal size.
};

/// Samples the light trilinearly at each particle, in the `volumes` of its cascades. Multiplies `albedo` by the colour,
/// and sets `density` to the alpha.
void multiply_by_light(const CascadeLayout& layout, std::span<const LitCascade> volumes, const Column3& positions,
                       size_t count, Column3& albedo, Column& density);

}  // namespace plume
