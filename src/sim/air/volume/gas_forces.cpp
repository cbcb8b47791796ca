#include "sim/air/volume/gas_forces.h"

#include <algorithm>

#include "sim/air/grid/cell_tile.h"
#include "sim/air/volume/combustion.h"

#define HWY_TARGET_INCLUDE "sim/air/volume/gas_forces.cpp"
#include "sim/air/grid/stencil-inl.h"

#ifndef PLUME_GAS_FORCES_SHARED
#define PLUME_GAS_FORCES_SHARED
namespace plume::air {
namespace {

/// One channel of a tile, and its values one cell down and up each axis.
struct TileStencil {
    const Brick* here;
    std::array<Brick, 3> low, high;
};

/// Velocity changes, in m/s for the substep, and the scales of the inputs.
struct ForceGains {
    float per_kelvin;
    float per_density;
    float lift;
    float shredding;
    float disturbance;
    float eddies_per_speed;  ///< How many eddies gas passes in the substep, per m/s.
    float per_top_speed;
};

}  // namespace
}  // namespace plume::air
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

HWY_INLINE Floats3 central_gradient(const TileStencil& stencil, size_t i, float scale) {
    const auto along = [&](int axis) HWY_ATTR { return load(&stencil.high[axis][i]) - load(&stencil.low[axis][i]); };
    return Floats3{along(0), along(1), along(2)} * broadcast(0.5F * scale);
}

/// Replaces `flow`, the velocity at each cell's lower faces, by its change.
void compute_gas_forces(const ForceGains& gains, const TileStencil& temperature, const TileStencil& density,
                        const Column3& noise, Column3& flow) {
    for (size_t i = 0; i < brick_voxels; i += lanes) {
        const Floats heat = load(&(*temperature.here)[i]) * broadcast(gains.per_kelvin);
        const Floats3 heat_gradient = central_gradient(temperature, i, gains.per_kelvin);

        // The relative gradient is near 1 at an edge, however thin the gas has become.
        const Floats amount = heat + load(&(*density.here)[i]) * broadcast(gains.per_density);
        const Floats3 gradient = heat_gradient + central_gradient(density, i, gains.per_density);
        const Floats edge = hn::Min(broadcast(2) * length(gradient) / (amount + broadcast(0.05F)), broadcast(1));
        // The disturbance adds to the speed that drives it, so that speed saturates.
        const Floats own_speed = length(load(flow, i));
        const Floats speed = own_speed / (broadcast(1) + own_speed * broadcast(gains.per_top_speed));
        const Floats eddies = hn::Min(speed * broadcast(gains.eddies_per_speed), broadcast(1.5F));
        Floats3 change = load(noise, i) * (edge * speed * eddies * broadcast(gains.disturbance));

        const Floats steepness = length(heat_gradient);
        const Floats side =
            clamp(heat * broadcast(2.5F) - broadcast(1.5F), -1, 1) * hn::Min(heat * broadcast(3), broadcast(1));
        change = change + heat_gradient * (side * broadcast(gains.shredding) / (steepness + broadcast(0.05F)));

        // Lift saturates, since gas at the same pressure cannot get lighter than nothing.
        const Floats at_face = broadcast(0.5F) * (heat + load(&temperature.low[1][i]) * broadcast(gains.per_kelvin));
        change.y = change.y + at_face * broadcast(1.5F * gains.lift) / (at_face + broadcast(0.5F));
        store(change, flow, i);
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(compute_gas_forces);

/// The smallest eddy that the grid can turn.
constexpr double min_eddy_cells = 1.1;
/// The disturbance, chosen by eye: its largest eddies across a source, and the fraction of its speed that gas is given
/// as it passes one.
constexpr double eddies_per_width = 8;
constexpr double disturbance_strength = 0.5;

/// A copy of `tile` shifted by one cell along `axis`, with the layer that comes in taken from `next`, if any.
void shift_tile(const Brick& tile, const Brick* next, int axis, int direction, Brick& shifted) {
    const int stride = 1 << 3 * axis;
    std::copy_n(tile.begin() + (direction > 0 ? stride : 0), brick_voxels - stride,
                shifted.begin() + (direction > 0 ? 0 : stride));
    const int to_layer = direction > 0 ? (brick_side - 1) * stride : 0;
    const int from_layer = (brick_side - 1) * stride - to_layer;
    for (int outer = 0; outer < brick_voxels; outer += brick_side * stride) {
        for (int i = outer; i < outer + stride; ++i) shifted[to_layer + i] = next ? (*next)[from_layer + i] : 0;
    }
}

void load_stencil(const SparseGrid& means, size_t tile, int channel, TileStencil& stencil) {
    stencil.here = &means.brick(tile, channel);
    for (int axis = 0; axis < 3; ++axis) {
        for (const int direction : {-1, 1}) {
            glm::ivec3 coord = means.brick_coord(tile);
            coord[axis] += direction;
            const int32_t next = means.find(coord);
            shift_tile(*stencil.here, next == SparseGrid::no_brick ? nullptr : &means.brick(next, channel), axis,
                       direction, (direction > 0 ? stencil.high : stencil.low)[axis]);
        }
    }
}

CurlNoise::Spectrum disturbance_spectrum(const CombustionModel& model, double eddy_size, double cell_size) {
    int octaves = 1;
    while (octaves < 3 && eddy_size / (1 << octaves) >= 0.99 * min_eddy_cells * cell_size) ++octaves;
    // The small eddies are the strongest, since the grid damps them most. All rise at about half the speed of the gas.
    return {eddy_size, octaves, 1.3, 0.4 * model.speed, {0, 0.5 * model.speed, 0}};
}

}  // namespace

GasForces::GasForces(const CombustionModel& model, const MacGrid& grid, RandomKey key)
    : model_(model),
      grid_(grid),
      eddy_size_(std::max(model.width / eddies_per_width, 2 * min_eddy_cells * grid.cell_size())),
      noise_(disturbance_spectrum(model, eddy_size_, grid.cell_size()), key) {}

void GasForces::apply(const SparseGrid& means, double time, double seconds, VectorField& velocity,
                      ScalarField& target_divergence) const {
    parallel_for(means.brick_count(),
                 [&](size_t tile) { apply_to_tile(means, tile, time, seconds, velocity, target_divergence); });
}

void GasForces::apply_to_tile(const SparseGrid& means, size_t tile, double time, double seconds, VectorField& velocity,
                              ScalarField& target_divergence) const {
    static thread_local TileStencil temperature, density;
    static thread_local Column3 positions, noise, flow;
    const CellBox cells = tile_cells(grid_, means.brick_coord(tile));
    load_stencil(means, tile, CellMean::temperature, temperature);
    load_stencil(means, tile, CellMean::density, density);
    tile_centres(grid_, means.brick_coord(tile), positions);
    noise_.sample(positions, brick_voxels, time, noise, nullptr);

    const auto for_each_line = [&](const auto& visit) {
        grid_.for_each_cell(cells.low, {cells.low.x, cells.high.y, cells.high.z},
                            [&](const CellCoord& cell, size_t index) { visit(Brick::offset_of(cell), index); });
    };
    const int length = cells.high.x - cells.low.x + 1;
    for (int axis = 0; axis < 3; ++axis) {
        flow[axis].rows.fill(0);
        for_each_line([&](int offset, size_t index) {
            for (int x = 0; x < length; ++x) flow[axis].rows[offset + x] = velocity[axis][index + x];
        });
    }
    const ForceGains gains{.per_kelvin = static_cast<float>(1 / model_.flame_kelvin),
                           .per_density = static_cast<float>(1 / model_.typical_density),
                           .lift = static_cast<float>(model_.lift * seconds),
                           .shredding = static_cast<float>(model_.wildness * model_.lift * seconds),
                           .disturbance = static_cast<float>(disturbance_strength * model_.wildness),
                           .eddies_per_speed = static_cast<float>(seconds / eddy_size_),
                           .per_top_speed = static_cast<float>(1 / (2 * model_.speed))};
    HWY_DYNAMIC_DISPATCH(compute_gas_forces)(gains, temperature, density, noise, flow);

    const Brick& burnt = means.brick(tile, CellMean::burnt);
    const auto outflow_per_fuel = static_cast<float>(model_.expansion_per_fuel * grid_.cell_size() / seconds);
    for_each_line([&](int offset, size_t index) {
        for (int x = 0; x < length; ++x) {
            for (int axis = 0; axis < 3; ++axis)
                velocity[axis][index + x] +=
                    grid_.has(index + x, flag::open_face(axis)) ? flow[axis].rows[offset + x] : 0;
            target_divergence[index + x] += burnt[offset + x] * outflow_per_fuel;
        }
    });
}

}  // namespace plume::air
#endif
