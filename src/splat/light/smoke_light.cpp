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

constexpr double horizon_share = 0.25;

bool is_on(const Vec3& light) {
    return largest(light) > 0;
}

}  // namespace

SmokeLight::SmokeLight(const Setting& setting, const Bounds& region, double cell)
    : lights_(setting.lights), towards_sun_(lights_.sun.towards()) {
    // The sky's beams all come from high up, so its light from the horizon is added to the ground bounce.
    bounce_ = setting.from_ground() + horizon_share * lights_.sky.rgb;
    points_ = setting.lamps();
    if (setting.solids.empty()) return;
    const double width = 1.5 * largest(region.size());
    sun_shade_.emplace_back(setting.solids, towards_sun_, region.center(), width, 2 * cell);
    for (const Vec3& direction : sky_directions) {
        sky_shades_.emplace_back(setting.solids, direction, region.center(), width, width / 24);
    }
}

void SmokeLight::update(const Density& density, const View& view, std::span<const Lamp> fires) {
    lattice_ = density.lattice();
    const Volume& depths = density.depths();
    const Smoke& smoke = lights_.smoke;
    const auto sum_beams = [&](std::span<const Vec3> directions, Volume& light) {
        light.assign(depths.size(), 0);
        for (const Vec3& direction : directions) {
            sweep_light(lattice_, depths, {direction, smoke.shadow}, static_cast<float>(smoke.multiple), light);
        }
    };
    const Vec3 sun = lights_.sun.light();
    const Vec3 towards_ground = glm::normalize(Vec3(0.4, -1, 0.4));
    const std::span<const Vec3> sky(sky_directions);
    parallel_for(2, [&](size_t half) {
        if (is_on(lights_.sky.rgb)) sum_beams(sky.subspan(3 * half, 3), sky_light_[half]);
        if (half == 0 && is_on(sun)) sweep_depth(lattice_, depths, {towards_sun_, smoke.shadow}, sun_depth_);
        if (half == 1 && is_on(bounce_)) sum_beams({&towards_ground, 1}, bounce_light_);
    });

    const Illumination illumination{.lattice = lattice_,
                                    .density = depths,
                                    .view = view,
                                    .smoke = smoke,
                                    .towards_sun = towards_sun_,
                                    .sun = sun,
                                    .sky_beam = lights_.sky.rgb * (1 - horizon_share) / static_cast<double>(sky.size()),
                                    .bounce = bounce_,
                                    .sun_depth = sun_depth_,
                                    .sky_light = sky_light_,
                                    .bounce_light = bounce_light_,
                                    .sun_shade = sun_shade_,
                                    .sky_shades = sky_shades_,
                                    .points = points_,
                                    .fires = fires};
    if (light_.size() < depths.size()) light_.resize(depths.size());
    parallel_for(lattice_.count.y, [&](size_t y) { scatter_slice(illumination, static_cast<int>(y), light_.data()); });
}

void SmokeLight::illuminate(const Columns& places, size_t count, Columns& albedo, Column& density) const {
    multiply_by_light(lattice_, light_.data(), places, count, albedo, density);
}

}  // namespace plume
