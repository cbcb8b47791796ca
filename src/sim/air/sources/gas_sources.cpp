#include "sim/air/sources/gas_sources.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "sim/air/sources/gas_injection.h"
#include "sim/air/sources/source_noise.h"

namespace plume::air {

GasSources::GasSources(const SimulationSetup& setup, const Air& air, const MacGrid& grid, RandomKey key,
                       glm::vec3 default_albedo)
    : cells_(grid) {
    const double cell = grid.cell_size();
    for (size_t index = 0; index < air.sources.size(); ++index) {
        const AirSource& source = air.sources[index];
        if (source.particles || (source.fuel.bounds().max.x <= 0 && source.smoke.bounds().max.x <= 0)) continue;
        const RandomKey source_key = source.name.empty() ? key / index : key / source.name;
        sources_.push_back(
            {.path = SourcePath(source),
             .radius = Spline(source.shape ? NumberValue(0) : source.radius),
             .fuel = Spline(source.fuel),
             .smoke = Spline(source.smoke),
             .strength = Spline(source.strength),
             .albedo = Spline(source.color.value_or(Color{Vec3(default_albedo)})),
             .has_shape = source.shape.has_value(),
             .noise = source.noise,
             .width = source_width(source, cell),
             .seed = static_cast<uint32_t>(source_key.bits()),
             .swept = SweptShape(std::make_shared<ShapeDistance>(source.shape.value_or(Shape()), cell))});
    }
    if (!sources_.empty()) walls_ = source_walls(setup, air, grid.bounds().padded(2 * cell));
}

void GasSources::inject(double time, double seconds, GasGrid& gas) {
    for (Source& source : sources_) inject_shape(source, time, seconds, gas);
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
        placements_.push_back({source.path.pose_at(sample.time), radius});
        fuel = std::max(fuel, std::min(held.x, 1.0));
        smoke = std::max(smoke, held.y);
    }
    if (placements_.empty()) return;

    const double middle = time + seconds / 2;
    const Placement& placement = placements_[placements_.size() / 2];
    const GasNoise noise(source.noise, source.width, gas.voxel_size, source.seed, middle);
    const double roughness = std::min(source.noise * source_noise::roughness_features * noise.feature_size,
                                      source_noise::max_roughness * source.swept.half_thickness(placement.radius));
    const Lattice lattice = Lattice::of_voxels(cells_, gas.subdivide);
    source.swept.update(lattice, placements_, roughness + gas.voxel_size / 2, walls_, middle);

    const std::vector<SweptShape::SampledBrick>& bricks = source.swept.bricks();
    for (const SweptShape::SampledBrick& brick : bricks) gas.find_or_add(brick.coord);
    const ShapeGas held{static_cast<float>(fuel), static_cast<float>(smoke), source.albedo.at(middle),
                        static_cast<float>(roughness)};
    parallel_for(bricks.size(), [&](size_t index) {
        static thread_local Column3 noise_points;
        lattice.local_points(bricks[index].coord, placement.pose, 1 / noise.feature_size, noise_points);
        hold_gas(held, bricks[index].distance, noise, noise_points, gas, gas.find(bricks[index].coord));
    });
}

}  // namespace plume::air
