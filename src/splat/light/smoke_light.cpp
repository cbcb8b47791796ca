#include "splat/light/smoke_light.h"

#include "core/parallel.h"
#include "splat/light/scattering.h"
#include "splat/light/sweep.h"

namespace plume {
namespace {

/// The sky is approximated by five beams at 35 degrees of elevation and one near the zenith. None is aligned with the
/// grid, so interpolation blurs their shadows as they travel.
const std::array<Vec3, 6> sky_directions{glm::normalize(Vec3(1.35, 1, 0.45)),  glm::normalize(Vec3(-0.85, 1, -1.15)),
                                         glm::normalize(Vec3(-1.35, 1, 0.45)), glm::normalize(Vec3(0.85, 1, -1.15)),
                                         glm::normalize(Vec3(0.1, 1, 1.45)),   glm::normalize(Vec3(-0.15, 1, -0.15))};

constexpr double horizon_fraction = 0.25;

bool is_on(const Vec3& light) {
    return max_component(light) > 0;
}

}  // namespace

SmokeLight::SmokeLight(const LightingEnvironment& environment, const Bounds& region, double cell_size)
    : lights_(environment.lights), to_sun_(lights_.sun.unit_direction()) {
    // The sky's beams all come from high up, so its light from the horizon is added to the ground bounce.
    bounce_ = environment.ground_bounce() + horizon_fraction * lights_.sky.rgb;
    point_lights_ = environment.point_lights();
    if (environment.occluders.empty()) return;
    const double width = 1.5 * max_component(region.size());
    sun_shadow_map_.emplace_back(environment.occluders, to_sun_, region.center(), width, 2 * cell_size);
    for (const Vec3& direction : sky_directions) {
        sky_shadow_maps_.emplace_back(environment.occluders, direction, region.center(), width, width / 24);
    }
}

void SmokeLight::update(const DensityGrid& density, const View& view, std::span<const SphereLight> fires) {
    grid_ = density.grid();
    const ScalarVolume& optical_depths = density.optical_depths();
    const SmokeScattering& smoke = lights_.smoke;
    const auto sum_beams = [&](std::span<const Vec3> directions, ScalarVolume& light) {
        light.assign(optical_depths.size(), 0);
        for (const Vec3& direction : directions) {
            sweep_light(grid_, optical_depths, {direction, smoke.shadow_density},
                        static_cast<float>(smoke.multiple_scattering), light);
        }
    };
    const Vec3 sun = lights_.sun.irradiance();
    const Vec3 to_ground = glm::normalize(Vec3(0.4, -1, 0.4));
    const std::span<const Vec3> sky(sky_directions);
    parallel_for(2, [&](size_t half) {
        if (is_on(lights_.sky.rgb)) sum_beams(sky.subspan(3 * half, 3), sky_light_[half]);
        if (half == 0 && is_on(sun))
            sweep_optical_depth(grid_, optical_depths, {to_sun_, smoke.shadow_density}, sun_optical_depth_);
        if (half == 1 && is_on(bounce_)) sum_beams({&to_ground, 1}, bounce_light_);
    });

    const ScatteringInputs inputs{
        .grid = grid_,
        .density = optical_depths,
        .view = view,
        .smoke = smoke,
        .to_sun = to_sun_,
        .sun = sun,
        .sky_beam = lights_.sky.rgb * (1 - horizon_fraction) / static_cast<double>(sky.size()),
        .bounce = bounce_,
        .sun_optical_depth = sun_optical_depth_,
        .sky_light = sky_light_,
        .bounce_light = bounce_light_,
        .sun_shadow_map = sun_shadow_map_,
        .sky_shadow_maps = sky_shadow_maps_,
        .point_lights = point_lights_,
        .fires = fires};
    if (light_.size() < optical_depths.size()) light_.resize(optical_depths.size());
    parallel_for(grid_.count.y, [&](size_t y) { scatter_slice(inputs, static_cast<int>(y), light_.data()); });
}

void SmokeLight::illuminate(const Column3& positions, size_t count, Column3& albedo, Column& density) const {
    multiply_by_light(grid_, light_.data(), positions, count, albedo, density);
}

}  // namespace plume
