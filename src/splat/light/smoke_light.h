/// Volumetric lighting of lit particles. Each frame, their density is deposited on a few grids that grow with the
/// distance from the camera (density_grid.h, cascade_layout.h), directional light is swept through them (sweep.h), and
/// scattering is evaluated at each grid point (scattering.h) with shadows from geometry (shadow_map.h) and light from
/// fires (fire_light.h). Start at `SmokeLight::update`.

#pragma once

#include <glm/vec4.hpp>

#include "splat/light/density_grid.h"
#include "splat/light/fire_light.h"
#include "splat/light/lighting_environment.h"
#include "splat/light/scattering.h"
#include "splat/light/shadow_map.h"
#include "stage/view.h"

namespace plume {

/// Beams are numbered: the sun, then those of the sky, then the ground's.
inline constexpr size_t sun_beam = 0;
inline constexpr size_t sky_beam_count = 6;
inline constexpr size_t ground_beam = 1 + sky_beam_count;
inline constexpr size_t beam_count = ground_beam + 1;

/// A directional light: the sun, or one of the beams that stand for the sky and the ground.
struct BeamLight {
    Vec3 to_light;
    Vec3 irradiance;

    bool is_on() const { return max_component(irradiance) > 0; }
};

BeamLight beam_light(const LightingEnvironment& environment, size_t beam);

/// The light that smoke scatters to the eye, computed on grids and sampled by each particle.
class SmokeLight {
public:
    /// The environment's occluders must be the same in every call.
    void update(const LightingEnvironment& environment, const DensityGrid& density, const View& view,
                std::span<const SphereLight> fires, const VolumeShadows& volumes = {});
    /// Multiplies each particle's albedo by its light, and sets `density` to the optical depth of one cell there.
    void illuminate(const Column3& positions, size_t count, Column3& albedo, Column& density) const;

    /// The optical depth of the particles towards the sun. It has no volumes if the sun is off.
    const BeamShadow& sun_shadow() const { return beams_[sun_beam]; }

    /// For a device that does the work of `update`: only redraws the shadow maps, for a `density` that has been fitted.
    void update_shadow_maps(const LightingEnvironment& environment, const DensityGrid& density);

    /// For the sun and the sky's beams. Empty without occluders, and blank for a beam that is off.
    std::span<const ShadowMap> shadow_maps(int cascade) const { return cascades_[cascade].shadow_maps; }

private:
    struct Cascade {
        /// For each beam, the optical depth of this cascade's own smoke between each grid point and the light.
        std::array<ScalarVolume, beam_count> optical_depths;
        /// For the sun and the sky's beams. Empty without occluders.
        std::vector<ShadowMap> shadow_maps;
        /// In-scattered light, with the density in the alpha. Set only at the points that have smoke.
        std::vector<glm::vec4> light;
    };

    void sweep_beams(const LightingEnvironment& environment, const DensityGrid& density);

    CascadeLayout layout_;
    std::array<Cascade, CascadeLayout::count> cascades_;
    std::array<BeamShadow, beam_count> beams_;
    std::array<LitCascade, CascadeLayout::count> lit_cascades_;
};

}  // namespace plume
