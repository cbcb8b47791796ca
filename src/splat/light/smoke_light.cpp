#include "splat/light/smoke_light.h"

#include "core/parallel.h"
#include "splat/light/sky_directions.h"
#include "splat/light/sweep.h"

namespace plume {
BeamLight beam_light(const LightingEnvironment& environment, size_t beam) {
    const Lights& lights = environment.lights;
    if (beam == 0) return {lights.sun.unit_direction(), lights.sun.irradiance()};
    if (beam <= sky_directions.size()) {
        return {sky_directions[beam - 1],
                lights.sky.rgb * (1 - horizon_fraction) / static_cast<double>(sky_directions.size())};
    }
    return {glm::normalize(Vec3(0.4, -1, 0.4)), environment.ground_bounce() + horizon_fraction * lights.sky.rgb};
}

void SmokeLight::update_shadow_maps(const LightingEnvironment& environment, const DensityGrid& density) {
    static_assert(std::tuple_size_v<decltype(sky_directions)> == sky_beam_count);
    layout_ = density.layout();
    beams_ = {};
    if (environment.occluders.empty()) return;

    constexpr size_t map_count = 1 + sky_beam_count;
    const std::span<const int> occupied = density.occupied();
    for (const int cascade : occupied) cascades_[cascade].shadow_maps.resize(map_count);
    parallel_for(occupied.size() * map_count, [&](size_t task) {
        const int cascade = occupied[task / map_count];
        const size_t beam = task % map_count;
        const BeamLight light = beam_light(environment, beam);
        ShadowMap& shadow_map = cascades_[cascade].shadow_maps[beam];
        const double width = layout_.sphere_width(cascade);
        const Vec3 center = ShadowMap::snap_center(light.to_light, layout_.sphere_center(cascade), width);
        if (!light.is_on() || (shadow_map.side == width && shadow_map.center == glm::vec3(center))) return;

        const double blur =
            beam == sun_beam ? 2 * density.cascade(cascade).nominal_cell_size : layout_.view_height(cascade) / 8;
        shadow_map = ShadowMap(environment.occluders, light.to_light, center, width, blur);
    });
}

void SmokeLight::sweep_beams(const LightingEnvironment& environment, const DensityGrid& density) {
    const std::span<const int> occupied = density.occupied();
    parallel_for(occupied.size() * beam_count, [&](size_t task) {
        const BeamLight light = beam_light(environment, task % beam_count);
        if (!light.is_on()) return;
        const DensityGrid::Cascade& smoke = density.cascade(occupied[task / beam_count]);
        sweep_optical_depth(smoke.grid, smoke.optical_depths, {light.to_light, environment.lights.smoke.shadow_density},
                            cascades_[occupied[task / beam_count]].optical_depths[task % beam_count]);
    });

    for (size_t beam = 0; beam < beam_count; ++beam) {
        const BeamLight light = beam_light(environment, beam);
        beams_[beam] = BeamShadow(light.to_light);
        if (!light.is_on()) continue;
        for (const int index : occupied)
            beams_[beam].volumes.emplace_back(density.cascade(index).grid, cascades_[index].optical_depths[beam]);
    }
}

void SmokeLight::update(const LightingEnvironment& environment, const DensityGrid& density, const View& view,
                        std::span<const SphereLight> fires, const VolumeShadows& volumes) {
    update_shadow_maps(environment, density);
    sweep_beams(environment, density);

    const std::span<const int> occupied = density.occupied();
    std::vector<GridVolume> densities;
    for (const int index : occupied)
        densities.emplace_back(density.cascade(index).grid, density.cascade(index).optical_depths);
    densities.insert(densities.end(), volumes.densities.begin(), volumes.densities.end());
    BeamShadow all_sun_shadows = beams_[sun_beam];
    all_sun_shadows.volumes.insert(all_sun_shadows.volumes.end(), volumes.sun.begin(), volumes.sun.end());

    const std::vector<SphereLight> point_lights = environment.point_lights();
    lit_cascades_ = {};
    for (size_t own = 0; own < occupied.size(); ++own) {
        const DensityGrid::Cascade& smoke = density.cascade(occupied[own]);
        Cascade& cascade = cascades_[occupied[own]];
        const std::span<const ShadowMap> shadow_maps = cascade.shadow_maps;
        const size_t sun_maps = shadow_maps.empty() ? 0 : 1;
        const ScatteringInputs inputs{.densities = densities,
                                      .own = own,
                                      .view = view,
                                      .smoke = environment.lights.smoke,
                                      .sun = beam_light(environment, sun_beam).irradiance,
                                      .sky_beam = beam_light(environment, sun_beam + 1).irradiance,
                                      .bounce = beam_light(environment, ground_beam).irradiance,
                                      .sun_shadow = all_sun_shadows,
                                      .sky_shadows = std::span(beams_).subspan(sun_beam + 1, sky_beam_count),
                                      .bounce_shadow = beams_[ground_beam],
                                      .sun_shadow_map = shadow_maps.first(sun_maps),
                                      .sky_shadow_maps = shadow_maps.subspan(sun_maps),
                                      .point_lights = point_lights,
                                      .fires = fires};
        if (cascade.light.size() < smoke.grid.point_count()) cascade.light.resize(smoke.grid.point_count());
        parallel_for(smoke.grid.count.y,
                     [&](size_t y) { scatter_slice(inputs, static_cast<int>(y), cascade.light.data()); });
        lit_cascades_[occupied[own]] = {smoke.grid, cascade.light.data(),
                                        static_cast<float>(smoke.nominal_cell_size / smoke.grid.cell_size)};
    }
}

void SmokeLight::illuminate(const Column3& positions, size_t count, Column3& albedo, Column& density) const {
    multiply_by_light(layout_, lit_cascades_, positions, count, albedo, density);
}

}  // namespace plume
