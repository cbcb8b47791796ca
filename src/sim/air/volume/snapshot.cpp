#include "sim/air/volume/snapshot.h"

#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <numeric>

#include "core/memory.h"
#include "sim/air/grid/cell_tile.h"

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
    float largest = 0;
    for (size_t tile = 0; tile < velocity.brick_count(); ++tile) {
        for (int axis = 0; axis < 3; ++axis) {
            for (const float value : velocity.brick(tile, axis)) largest = std::max(largest, std::abs(value));
        }
    }
    return largest;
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

GasGrid displaced_in_the_past(const GasState& state, double seconds_ago, double top_speed) {
    constexpr double max_cells_per_part = 3;
    constexpr double max_parts = 16;
    const double cells = top_speed * seconds_ago / state.flow.grid.cell_size();
    const double parts = std::clamp(std::ceil(cells / max_cells_per_part), 1.0, max_parts);
    GasGrid gas = state.gas;
    TextureCoordinates coordinates = state.coordinates;
    for (int part = 0; part < parts; ++part) {
        for (int axis = 0; axis < 3; ++axis) advect_gas(state.flow, axis, -seconds_ago / parts, state.thresholds, gas);
        coordinates.advect(state.flow, cell_bounds(gas), -seconds_ago / parts);
    }
    return displace_edges(gas, state.flow, coordinates, state.model);
}

}  // namespace

CellBox cell_bounds(const GasGrid& gas) {
    glm::ivec3 low = gas.brick_resolution();
    glm::ivec3 high(-1);
    for (size_t index = 0; index < gas.brick_count(); ++index) {
        low = glm::min(low, gas.brick_coord(index));
        high = glm::max(high, gas.brick_coord(index));
    }
    return {low * brick_side / gas.subdivide, (high + 1) * brick_side / gas.subdivide - 1};
}

Volume take_snapshot(const GasState& state, double seconds_ago) {
    const GasGrid& gas = state.gas;
    const GasFlow& flow = state.flow;
    const VolumeMaterial& material = state.model.material;
    require_memory(gas.bytes() * (seconds_ago > 0 ? 2 : 1));
    // The result must not depend on which cells the step, or an earlier snapshot, had evaluated.
    flow.ambient.forget();
    SparseGrid velocity = cell_velocities(gas, flow);
    GasGrid copy = seconds_ago > 0 ? displaced_in_the_past(state, seconds_ago, max_component_of(velocity))
                                   : displace_edges(gas, flow, state.coordinates, state.model);
    state.wall_fit.apply(copy);
    if (copy.has_color())
        parallel_for(copy.brick_count(), [&](size_t index) { unpremultiply_color(material.albedo, index, copy); });
    return {.voxels = std::make_shared<const SparseGrid>(std::move(copy)),
            .voxel_to_world = grid_to_world(gas.origin, gas.voxel_size),
            .velocity = std::make_shared<const SparseGrid>(std::move(velocity)),
            .velocity_to_world = grid_to_world(flow.grid.to_world(Vec3(0.0)), flow.grid.cell_size()),
            .material = material};
}

}  // namespace plume::air
