#include "sim/air/volume/gas_simulation.h"

#include <atomic>
#include <bit>
#include <cmath>

#include "sim/air/grid/cell_tile.h"
#include "sim/simulation_setup.h"

namespace plume::air {
namespace {

const Air& air_at(const SimulationSetup& setup, size_t force_index) {
    return std::get<Air>(setup.forces[force_index].kind);
}

GasThresholds thresholds_of(const CombustionModel& model) {
    GasThresholds thresholds;
    thresholds.fill(static_cast<float>(model.min_density));
    thresholds[VolumeChannel::temperature] = static_cast<float>(0.005 * model.flame_kelvin);
    thresholds[VolumeChannel::flame] = 1e-3F;
    return thresholds;
}

/// How long texture coordinates are advected before they are reset, in the time that gas takes to cross its source.
constexpr double texture_life = 0.55;

/// The resolution, the number of channels, the axis order, the wind and `subdivide`.
constexpr size_t state_header_size = 9;

}  // namespace

GasSimulation::GasSimulation(const SimulationSetup& setup, size_t force_index, const MacGrid& grid,
                             std::span<const WallTriangle> walls, const SourceContext& sources, const Bounds& unfaded)
    : grid_(grid),
      model_(air_at(setup, force_index)),
      thresholds_(thresholds_of(model_)),
      gas_(grid, static_cast<int>(air_at(setup, force_index).volume->subdivide), model_.channels),
      means_(grid.resolution(), CellMean::count),
      coordinates_(grid, texture_life * model_.width / model_.speed),
      sources_(sources, air_at(setup, force_index), grid, force_key(setup, force_index) / "sources",
               model_.material.albedo),
      ambient_(setup, force_index, grid),
      layer_(grid, gas_, unfaded),
      forces_(model_, grid, force_key(setup, force_index) / "disturbance"),
      wall_fit_(grid, gas_, walls) {}

void GasSimulation::advect(const VectorField& velocity, const Vec3& wind, double /*time*/, double seconds) {
    const GasFlow flow{grid_, velocity, wind, wind_, ambient_, model_.diffusivity};
    for (int order = 0; order < 3; ++order)
        advect_gas(flow, reverse_axes_ ? 2 - order : order, seconds, thresholds_, gas_);
    coordinates_.advect(flow, cell_bounds(gas_), seconds);
    reverse_axes_ = !reverse_axes_;
    wind_ = wind;
}

void GasSimulation::react(double time, double seconds, VectorField& velocity, ScalarField& target_divergence) {
    sources_.inject(time, seconds, gas_);
    react_gas({model_, layer_, thresholds_, seconds, model_.speed + glm::length(Vec3(wind_))}, gas_, means_);
    forces_.apply(means_, time, seconds, velocity, target_divergence);
    occupied_.clear();
    for (size_t tile = 0; tile < means_.brick_count(); ++tile)
        occupied_.push_back(tile_cells(grid_, means_.brick_coord(tile)));
}

Volume GasSimulation::volume(const VectorField& velocity, double seconds_ago) {
    const GasFlow flow{grid_, velocity, wind_, wind_, ambient_};
    return take_snapshot({gas_, coordinates_, flow, model_, thresholds_, wall_fit_}, seconds_ago);
}

uint64_t GasSimulation::hash() const {
    std::atomic<uint64_t> sum = 0;
    parallel_for(gas_.brick_count(), [&](size_t index) {
        const glm::ivec3& coord = gas_.brick_coord(index);
        RandomKey key = RandomKey(coord.x) / coord.y / coord.z;
        for (int channel = 0; channel < gas_.channels(); ++channel) {
            for (const float value : gas_.brick(index, channel))
                key = RandomKey(key.bits() + std::bit_cast<uint32_t>(value));
        }
        sum += key.bits();
    });
    return sum;
}

void GasSimulation::save_state(std::vector<float>& state) const {
    const glm::vec3 resolution(gas_.resolution());
    state.insert(state.end(),
                 {resolution.x, resolution.y, resolution.z, static_cast<float>(gas_.channels()),
                  reverse_axes_ ? 1.0F : 0.0F, wind_.x, wind_.y, wind_.z, static_cast<float>(gas_.subdivide)});
    coordinates_.save_state(state);
    state.reserve(state.size() + gas_.brick_count() * (3 + gas_.channels() * brick_voxels));
    for (size_t index = 0; index < gas_.brick_count(); ++index) {
        const glm::vec3 coord(gas_.brick_coord(index));
        state.insert(state.end(), {coord.x, coord.y, coord.z});
        for (int channel = 0; channel < gas_.channels(); ++channel)
            state.insert(state.end(), gas_.brick(index, channel).begin(), gas_.brick(index, channel).end());
    }
}

void GasSimulation::restore_state(std::span<const float> state) {
    gas_.keep_bricks(std::vector<uint8_t>(gas_.brick_count()));
    if (state.size() < state_header_size || glm::ivec3(state[0], state[1], state[2]) != gas_.resolution() ||
        static_cast<int>(state[3]) != gas_.channels() || static_cast<int>(state[8]) != gas_.subdivide)
        return;
    reverse_axes_ = state[4] != 0;
    wind_ = {state[5], state[6], state[7]};
    for (state = coordinates_.restore_state(state.subspan(state_header_size)); !state.empty();) {
        const int32_t index = gas_.find_or_add({state[0], state[1], state[2]});
        state = state.subspan(3);
        for (int channel = 0; channel < gas_.channels(); ++channel, state = state.subspan(brick_voxels))
            std::ranges::copy(state.first(brick_voxels), gas_.brick(index, channel).begin());
    }
}

}  // namespace plume::air
