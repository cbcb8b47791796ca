#include "sim/air/volume/combustion.h"

#include "core/math/portable_math.h"
#include "sim/air/grid/float4.h"

#define HWY_TARGET_INCLUDE "sim/air/volume/combustion.cpp"
#include "sim/air/grid/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// Sets `burnt` to the fuel used, and adds its soot.
void burn_brick(const Reaction& reaction, Brick* channels, bool has_color, Brick& burnt) {
    // Lean gas burns cooler, so the tips of flames are red and their core is yellow.
    constexpr float lean_heat = 0.84F;
    constexpr float lean_slope = 0.5F;
    const CombustionModel& model = reaction.model;
    const auto constant = [](double value) HWY_ATTR { return broadcast(static_cast<float>(value)); };
    const Floats max_burnt = constant(model.burn_rate * reaction.seconds);
    const Floats radiation = constant(model.radiation * reaction.seconds);
    const Floats conduction = constant(1 + model.conduction * reaction.seconds);
    const Floats flame_kelvin = constant(model.flame_kelvin);
    const Floats per_kelvin = constant(1 / model.flame_kelvin);
    const Floats heat_per_fuel = constant(model.heat_per_fuel);
    const Floats soot_per_fuel = constant(model.soot_per_fuel);
    for (size_t i = 0; i < brick_voxels; i += lanes) {
        const Floats fuel = hn::Min(load(&channels[VolumeChannel::flame][i]), broadcast(1));
        const Floats used = hn::Min(fuel, max_burnt);
        store(fuel - used, &channels[VolumeChannel::flame][i]);
        store(used, &burnt[i]);

        // Semi-implicit cooling, which is stable in a step of any length.
        const Floats heat =
            flush_to_zero(load(&channels[VolumeChannel::temperature][i]) * per_kelvin * broadcast(1e-6F)) *
            broadcast(1e6F);
        const Floats cooled = heat / (conduction + radiation * heat * heat * heat);
        const Floats left = fuel - used;
        const Floats burning = hn::Min(left * heat_per_fuel, broadcast(lean_heat) + left * broadcast(lean_slope));
        store(hn::Min(hn::Max(cooled, burning), broadcast(1)) * flame_kelvin, &channels[VolumeChannel::temperature][i]);

        const Floats soot = used * soot_per_fuel;
        store(load(&channels[VolumeChannel::density][i]) + soot, &channels[VolumeChannel::density][i]);
        for (int hue = 0; has_color && hue < 3; ++hue) {
            float* color = &channels[VolumeChannel::red + hue][i];
            store(load(color) + soot * broadcast(model.material.albedo[hue]), color);
        }
    }
}

/// Multiplies `values` by `factor`, and divides by 1 + `absorption` × `distance` unless that is null. Returns the
/// largest result.
float fade_brick(Brick& values, float factor, const Brick* absorption, float distance, float negligible) {
    Floats largest = broadcast(0);
    for (size_t i = 0; i < brick_voxels; i += lanes) {
        Floats value = load(&values[i]) * broadcast(factor);
        if (absorption != nullptr) value = value / (broadcast(1) + load(&(*absorption)[i]) * broadcast(distance));
        store(hn::IfThenElseZero(value > broadcast(negligible), value), &values[i]);
        largest = hn::Max(largest, value);
    }
    return hn::GetLane(hn::MaxOfLanes(float_tag, largest));
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(burn_brick);
HWY_EXPORT(fade_brick);

/// Adds a brick's share to the means of its tile's cells. `first` is its lowest voxel, counted from the tile's.
template <int subdivide>
void add_to_means(const Brick& voxels, const glm::ivec3& first, Brick& means) {
    constexpr float weight = 1.0F / (subdivide * subdivide * subdivide);
    const auto end_of_cell = [](int start, int at) {
        return std::min(at + subdivide - (start + at) % subdivide, brick_side);
    };
    for (int z = 0; z < brick_side; z = end_of_cell(first.z, z)) {
        for (int y = 0; y < brick_side; y = end_of_cell(first.y, y)) {
            // The sum of the lines of voxels that lie in one line of cells.
            std::array<Float4, 2> sum{};
            for (int k = z; k < end_of_cell(first.z, z); ++k) {
                for (int j = y; j < end_of_cell(first.y, y); ++j) {
                    sum[0] += load_float4(&voxels[Brick::offset_of({0, j, k})]);
                    sum[1] += load_float4(&voxels[Brick::offset_of({4, j, k})]);
                }
            }
            float* cells = &means[Brick::offset_of((first + glm::ivec3(0, y, z)) / subdivide)];
            for (int x = 0; x < brick_side; ++x)
                cells[(first.x % subdivide + x) / subdivide] += sum[x / 4][x % 4] * weight;
        }
    }
}

constexpr std::array mean_adders{add_to_means<1>, add_to_means<2>, add_to_means<3>, add_to_means<4>};

/// Returns whether the brick still holds anything.
bool react_brick(const Reaction& reaction, float smoke_kept, size_t index, GasGrid& gas, Brick* means) {
    Brick burnt, absorption;
    Brick* channels = &gas.brick(index, 0);
    if (gas.has_fire()) HWY_DYNAMIC_DISPATCH(burn_brick)(reaction, channels, gas.has_color(), burnt);
    const bool absorbs = reaction.layer.absorption_in(gas.brick_coord(index), absorption);
    const auto distance = static_cast<float>(reaction.speed * reaction.seconds);
    bool holds_something = false;
    for (int channel = 0; channel < gas.channels(); ++channel) {
        const bool is_smoke = is_smoke_channel(channel);
        const float threshold = reaction.thresholds[channel];
        const float largest = HWY_DYNAMIC_DISPATCH(fade_brick)(
            channels[channel], is_smoke ? smoke_kept : 1, absorbs ? &absorption : nullptr, distance, 0.01F * threshold);
        holds_something = holds_something || largest >= threshold;
    }

    const auto add = mean_adders[gas.subdivide - 1];
    const glm::ivec3 first = gas.brick_coord(index) % gas.subdivide * brick_side;
    add(channels[VolumeChannel::density], first, means[CellMean::density]);
    if (!gas.has_fire()) return holds_something;
    add(channels[VolumeChannel::temperature], first, means[CellMean::temperature]);
    add(burnt, first, means[CellMean::burnt]);
    return holds_something;
}

void fit_tiles(const GasGrid& gas, SparseGrid& means) {
    std::vector<uint8_t> is_used(means.brick_count());
    for (size_t index = 0; index < gas.brick_count(); ++index) {
        const int32_t tile = means.find_or_add(gas.brick_coord(index) / gas.subdivide);
        is_used.resize(means.brick_count());
        is_used[tile] = 1;
    }
    means.keep_bricks(is_used);
}

}  // namespace

void react_gas(const Reaction& reaction, GasGrid& gas, SparseGrid& means) {
    fit_tiles(gas, means);
    const auto smoke_kept = static_cast<float>(portable::exp(-reaction.model.dissipation * reaction.seconds));
    const int side = gas.subdivide;
    std::vector<uint8_t> keep(gas.brick_count());
    parallel_for(means.brick_count(), [&](size_t tile) {
        for (int channel = 0; channel < CellMean::count; ++channel) means.brick(tile, channel).fill(0);
        for (int ordinal = 0; ordinal < side * side * side; ++ordinal) {
            const glm::ivec3 within(ordinal % side, ordinal / side % side, ordinal / (side * side));
            const int32_t index = gas.find(means.brick_coord(tile) * side + within);
            if (index == SparseGrid::no_brick) continue;
            keep[index] = react_brick(reaction, smoke_kept, index, gas, &means.brick(tile, 0)) ? 1 : 0;
        }
    });
    gas.keep_bricks(keep);
}

}  // namespace plume::air
#endif
