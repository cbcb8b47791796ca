#include "sim/air/volume/snapshot.h"

#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <numeric>

#include "core/memory.h"
#include "sim/air/volume/cell_tile.h"

namespace plume::air {
namespace {

glm::dmat4 grid_to_world(const Vec3& origin, double spacing) {
    return glm::scale(glm::translate(glm::dmat4(1.0), origin), Vec3(spacing));
}

/// For the tiles that hold gas.
SparseGrid cell_velocities(const GasGrid& gas, const GasFlow& flow) {
    SparseGrid velocity(flow.grid.resolution(), 3);
    for (size_t index = 0; index < gas.brick_count(); ++index)
        velocity.find_or_add(gas.brick_coord(index) / gas.subdivide);
    std::vector<CellBox> boxes;
    for (size_t tile = 0; tile < velocity.brick_count(); ++tile) {
        const CellBox cells = tile_cells(flow.grid, velocity.brick_coord(tile));
        boxes.push_back({cells.low - 1, cells.high + 1});
    }
    flow.ambient.evaluate(boxes);
    parallel_for(velocity.brick_count(), [&](size_t tile) {
        const CellBox cells = tile_cells(flow.grid, velocity.brick_coord(tile));
        for (int axis = 0; axis < 3; ++axis) {
            Brick& values = velocity.brick(tile, axis);
            flow.grid.for_each_cell(cells.low, cells.high, [&](const CellCoord& cell, size_t index) {
                values[Brick::offset_of(cell)] =
                    0.5F * (flow.at_face(axis, index) + flow.at_face(axis, index + flow.grid.stride(axis)));
            });
        }
    });
    return velocity;
}

float max_component_of(const SparseGrid& velocity) {
    float most = 0;
    for (size_t tile = 0; tile < velocity.brick_count(); ++tile) {
        for (int axis = 0; axis < 3; ++axis) {
            for (const float value : velocity.brick(tile, axis)) most = std::max(most, std::abs(value));
        }
    }
    return most;
}

/// Empty voxels take their brick's mean albedo, so that interpolation does not tint the smoke's edge.
void unpremultiply_color(const glm::vec3& fallback, size_t index, GasGrid& gas) {
    const Brick& density = gas.brick(index, VolumeChannel::density);
    const float total = std::accumulate(density.begin(), density.end(), 0.0F);
    const float prior = 1e-3F * total / brick_voxels + 1e-20F;
    for (int hue = 0; hue < 3; ++hue) {
        Brick& color = gas.brick(index, VolumeChannel::red + hue);
        const float mean = total > 0 ? std::accumulate(color.begin(), color.end(), 0.0F) / total : fallback[hue];
        for (int i = 0; i < brick_voxels; ++i)
            color[i] = std::min((color[i] + prior * mean) / (density[i] + prior), 1.0F);
    }
}

}  // namespace

Volume take_snapshot(const GasGrid& gas, const GasFlow& flow, const GasThresholds& thresholds, const WallFit& wall_fit,
                     const VolumeMaterial& material, double seconds_ago) {
    constexpr double max_cells_per_part = 3;
    constexpr double max_parts = 16;
    require_memory(gas.bytes());
    GasGrid copy = gas;
    SparseGrid velocity = cell_velocities(gas, flow);
    if (seconds_ago > 0) {
        const double cells = max_component_of(velocity) * seconds_ago / flow.grid.cell_size();
        const double parts = std::clamp(std::ceil(cells / max_cells_per_part), 1.0, max_parts);
        for (int pass = 0; pass < 3 * parts; ++pass) advect_gas(flow, pass % 3, -seconds_ago / parts, thresholds, copy);
    }
    wall_fit.apply(copy);
    if (copy.has_color())
        parallel_for(copy.brick_count(), [&](size_t index) { unpremultiply_color(material.albedo, index, copy); });
    return {.voxels = std::make_shared<const SparseGrid>(std::move(copy)),
            .voxel_to_world = grid_to_world(gas.origin, gas.voxel_size),
            .velocity = std::make_shared<const SparseGrid>(std::move(velocity)),
            .velocity_to_world = grid_to_world(flow.grid.to_world(Vec3(0.0)), flow.grid.cell_size()),
            .material = material};
}

}  // namespace plume::air
