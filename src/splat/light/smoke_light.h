/// Volumetric lighting of lit particles. Each frame, their density is deposited on a grid (density_grid.h), directional
/// light is swept through it (sweep.h), and scattering is evaluated at each grid point (scattering.h) with shadows from
/// geometry (shadow_map.h) and light from fires (fire_light.h). Start at `SmokeLight::update`.

#pragma once

#include <glm/vec4.hpp>

#include "splat/light/density_grid.h"
#include "splat/light/fire_light.h"
#include "splat/light/lighting_environment.h"
#include "splat/light/shadow_map.h"
#include "stage/view.h"

namespace plume {

/// The light that smoke scatters to the eye, computed on a grid and sampled by each particle.
class SmokeLight {
public:
    /// Builds shadow maps of the occluders that cover `region`.
    SmokeLight(const LightingEnvironment& environment, const Bounds& region, double cell_size);

    void update(const DensityGrid& density, const View& view, std::span<const SphereLight> fires);
    /// Multiplies each particle's albedo by its light, and sets `density` to the optical depth of one cell there.
    void illuminate(const Column3& positions, size_t count, Column3& albedo, Column& density) const;

    const LightGrid& grid() const { return grid_; }
    /// The optical depth of the smoke between each grid point and the sun.
    const ScalarVolume& sun_optical_depth() const { return sun_optical_depth_; }

private:
    Lights lights_;
    Vec3 to_sun_;
    Vec3 bounce_;
    std::vector<SphereLight> point_lights_;
    std::vector<ShadowMap> sun_shadow_map_;
    std::vector<ShadowMap> sky_shadow_maps_;

    LightGrid grid_;
    ScalarVolume sun_optical_depth_;
    std::array<ScalarVolume, 2> sky_light_;
    ScalarVolume bounce_light_;
    /// In-scattered light, with the density in the alpha. Set only at the points that have smoke.
    std::vector<glm::vec4> light_;
};

}  // namespace plume
