#include "sim/air/sources/gas_sources.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "sim/air/sources/gas_injection.h"
#include "sim/air/sources/source_noise.h"

namespace plume::air {

GasSources::GasSources(const SourceContext& context, const Air& air, const GridLayout& grid, RandomKey key,
                       glm::vec3 default_albedo)
    : cells_(grid), walls_(context.walls()) {
    for (size_t index = 0; index < air.sources.size(); ++index) {
        const AirSource& source = air.sources[index];
        if (source.fuel.bounds().max.x <= 0 && source.smoke.bounds().max.x <= 0) continue;
        const RandomKey source_key = source.name.empty() ? key / index : key / source.name;
        const double width = source_width(source, grid.cell_size());
        sources_.push_back({.particles = context.particles(index),
                            .path = SourcePath(source),
                            .radius = Spline(source.shape ? NumberValue(0) : source.radius),
                            .fuel = Spline(source.fuel),
                            .smoke = Spline(source.smoke),
                            .strength = Spline(source.strength),
                            .albedo = Spline(source.color.value_or(Color{Vec3(default_albedo)})),
                            .has_shape = source.shape.has_value(),
                            .has_color = source.color.has_value(),
                            .noise = source.noise * std::min(width / laminar_width, 1.0),
                            .width = width,
                            .seed = static_cast<uint32_t>(source_key.bits()),
                            .swept = SweptShape(context.shape(index))});
    }
}

void GasSources::inject(double time, double seconds, GasGrid& gas) {
    for (Source& source : sources_) {
        if (source.particles != nullptr) {
            inject_particles(source, time, seconds, gas);
        } else {
            inject_shape(source, time, seconds, gas);
        }
    }
}

void GasSources::inject_particles(const Source& source, double time, double seconds, GasGrid& gas) {
    const SampleGrid sample_grid = SampleGrid::of_voxels(cells_, gas.subdivide);
    spheres_.update(sample_grid, 0, *source.particles, time, seconds, walls_);
    const std::vector<SourceSphere>& spheres = source.particles->spheres();
    std::vector<float> fuels(spheres.size());
    std::vector<float> smokes(spheres.size());
    for (size_t index = 0; index < spheres.size(); ++index) {
        fuels[index] = spheres[index].fuel * spheres_.capsules()[index].dilution;
        smokes[index] = spheres[index].smoke * spheres_.capsules()[index].dilution;
    }
    const std::vector<glm::ivec3>& bricks = spheres_.bricks();
    for (const glm::ivec3& brick : bricks) gas.find_or_add(brick);
    // The noise is fixed in the box, and the particles fly through it.
    const GasNoise noise(source.noise, source.width, gas.voxel_size, source.seed, time + seconds / 2);
    const Pose noise_frame{Rotation(1.0), sample_grid.origin};
    const Vec3 common_albedo = source.albedo.at(time);
    parallel_for(bricks.size(), [&](size_t brick) {
        static thread_local SweptSpheres::Maxima fuel, smoke;
        static thread_local Column3 albedo, noise_points;
        spheres_.find_maxima(sample_grid, brick, fuels, fuel);
        spheres_.find_maxima(sample_grid, brick, smokes, smoke);
        albedo.fill(common_albedo);
        if (source.has_color) {
            albedo.set_uniform(false);
            for (size_t row = 0; row < brick_voxels; ++row)
                albedo.set(row, smoke.value[row] > 0 ? spheres[smoke.capsule[row]].color : glm::vec3(0));
        }
        sample_grid.local_points(bricks[brick], noise_frame, 1 / noise.feature_size, noise_points);
        hold_gas({fuel.value, smoke.value, albedo}, noise, noise_points, gas, gas.find(bricks[brick]));
    });
}

void GasSources::inject_shape(Source& source, double time, double seconds, GasGrid& gas) {
    source.path.plan_sweep(time, seconds, cells_.cell_size(), sweep_);
    placements_.clear();
    double fuel = 0;
    double smoke = 0;
    for (const SweepSample& sample : sweep_) {
        const double radius = source.radius.at(sample.time).x;
        const Vec2 held =
            source.strength.at(sample.time).x * Vec2(source.fuel.at(sample.time).x, source.smoke.at(sample.time).x);
        if ((!source.has_shape && radius <= 0) || (held.x <= 0 && held.y <= 0)) continue;
        placements_.push_back({source.path.pose_at(sample.time), radius, sample.time});
        fuel = std::max(fuel, std::min(held.x, 1.0));
        smoke = std::max(smoke, held.y);
    }
    if (placements_.empty()) return;

    const double middle = time + seconds / 2;
    const Placement& placement = placements_[placements_.size() / 2];
    const GasNoise noise(source.noise, source.width, gas.voxel_size, source.seed, middle);
    const double roughness = std::min(source.noise * source_noise::roughness_features * noise.feature_size,
                                      source_noise::max_roughness * source.swept.half_thickness(placement.radius));
    const SampleGrid sample_grid = SampleGrid::of_voxels(cells_, gas.subdivide);
    source.swept.update(sample_grid, placements_, roughness + gas.voxel_size / 2, walls_, middle);

    const std::vector<SweptShape::SampledBrick>& bricks = source.swept.bricks();
    for (const SweptShape::SampledBrick& brick : bricks) gas.find_or_add(brick.coord);
    const ShapeGas held{static_cast<float>(fuel), static_cast<float>(smoke), source.albedo.at(middle),
                        static_cast<float>(roughness)};
    parallel_for(bricks.size(), [&](size_t index) {
        static thread_local Column3 noise_points;
        sample_grid.local_points(bricks[index].coord, placement.pose, 1 / noise.feature_size, noise_points);
        hold_gas(held, bricks[index].distance, noise, noise_points, gas, gas.find(bricks[index].coord));
    });
}

}  // namespace plume::air
