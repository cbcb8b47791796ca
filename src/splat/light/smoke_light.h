/// Volumetric lighting of lit particles. Each frame, their density is deposited on a grid (density_grid.h), directional
/// light is swept through it (sweep.h), and scattering is evaluated at each grid point (scattering.h) with shadows from
/// geometry (shadow_map.h) and light from fires (fire_light.h). Start at `SmokeLight::update`.

#pragma once

#include <glm/vec4.hpp>

#include "splat/light/density.h"
#include "splat/light/fire_light.h"
#include "splat/light/setting.h"
#include "splat/light/shade.h"
#include "splat/view.h"

namespace plume {

/// The light that smoke scatters to the eye, computed on a grid and sampled by each particle.
class SmokeLight {
public:
    /// Builds shadow maps of the occluders that cover `region`.
    SmokeLight(const Setting& setting, const Bounds& region, double cell);

    void update(const Density& density, const View& view, std::span<const Lamp> fires);
    /// Multiplies each particle's albedo by its light, and sets `density` to the optical depth of one cell there.
    void illuminate(const Columns& places, size_t count, Columns& albedo, Column& density) const;

    const Lattice& lattice() const { return lattice_; }
    /// The optical depth of the smoke between each grid point and the sun.
    const Volume& sun_depth() const { return sun_depth_; }

private:
    Lights lights_;
    Vec3 towards_sun_;
    Vec3 bounce_;
    std::vector<Lamp> points_;
    std::vector<Shade> sun_shade_;
    std::vector<Shade> sky_shades_;

    Lattice lattice_;
    Volume sun_depth_;
    std::array<Volume, 2> sky_light_;
    Volume bounce_light_;
    /// In-scattered light, with the density in the alpha. Set only at the points that have smoke.
    std::vector<glm::vec4> light_;
};

}  // namespace plume
