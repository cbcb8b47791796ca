#pragma once

#include "sim/air/air_simulation.h"
#include "sim/air/volume/gas_grid.h"
#include "sim/support.h"

namespace plume {

/// Sums over one channel of a grid.
struct GasMoments {
    double total = 0;  ///< The integral over the volume.
    Vec3 centre{0.0};
    double peak = 0;
};

/// Over the voxels whose position passes `is_counted`.
template <class Filter>
GasMoments moments_of(const Volume& volume, int channel, const Filter& is_counted) {
    GasMoments moments;
    const SparseGrid& grid = *volume.voxels;
    for (size_t index = 0; index < grid.brick_count(); ++index) {
        for (int offset = 0; offset < brick_voxels; ++offset) {
            const double value = grid.brick(index, channel)[offset];
            const Vec3 position(volume.voxel_to_world *
                                glm::dvec4(grid.brick_coord(index) * brick_side + Brick::voxel_at(offset), 1));
            if (value == 0 || !is_counted(position)) continue;
            moments.total += value;
            moments.centre += position * value;
            moments.peak = std::max(moments.peak, value);
        }
    }
    moments.centre /= moments.total;
    moments.total *= glm::determinant(volume.voxel_to_world);
    return moments;
}

inline GasMoments moments_of(const Volume& volume, int channel = VolumeChannel::density) {
    return moments_of(volume, channel, [](const Vec3&) { return true; });
}

/// The first volume.
inline Volume volume_at(Simulation& simulation, double time) {
    simulation.advance_to(time);
    return simulation.volumes().at(0);
}

/// On for the first tenth of a second.
inline NumberValue first_tenth() {
    NumberValue strength;
    static_cast<Value&>(strength) =
        curve_over(CurveInput::time, {{0, Vec3(1.0)}, {0.1, Vec3(0.0)}}, Interpolation::step);
    return strength;
}

/// A ball of smoke at the origin that lasts, and is left as the flow makes it.
inline Air smoke_puff() {
    return {.size = Vec3(3.0),
            .cell = 0.1,
            .sources = {{.radius = 0.3, .strength = first_tenth(), .smoke = 4, .noise = 0}},
            .volume = VolumeSettings{.dissipation = 0.0, .wildness = 0}};
}

/// A disc of fuel on a floor, with `cells` cells across it.
inline SimulationSetup pool_fire(double width, double cells, VolumeSettings volume = {}, double box_height = 4) {
    const Air air{.center = {0, 0.5 * box_height * width, 0},
                  .size = Vec3(2.5, box_height, 2.5) * width,
                  .cell = width / cells,
                  .sources = {{.position = Vec3(0, 0.5 * width / cells, 0), .shape = DiscShape{width / 2}, .fuel = 1}},
                  .volume = volume};
    return {.steps_per_second = 20 / std::sqrt(width), .forces = {{air}}, .colliders = {{.geometry = Plane{}}}};
}

}  // namespace plume
