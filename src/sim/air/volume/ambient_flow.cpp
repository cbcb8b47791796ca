#include "sim/air/volume/ambient_flow.h"

#include "sim/air/grid/cell_tile.h"
#include "sim/simulation_setup.h"

namespace plume::air {

AmbientFlow::AmbientFlow(const SimulationSetup& setup, size_t force_index, const GridLayout& layout)
    : layout_(layout),
      receiver_(setup.emitters.size() + force_index),
      step_seconds_(1 / setup.steps_per_second),
      tile_count_((layout.resolution() + (brick_side - 1)) / brick_side) {
    for (size_t index = 0; index < setup.forces.size(); ++index) {
        const Force& force = setup.forces[index];
        // The solver has the wind already.
        const bool stirs = std::holds_alternative<Turbulence>(force.kind) || std::holds_alternative<Vortex>(force.kind);
        if (!stirs || !force.affects.includes(setup.forces[force_index].name)) continue;
        forces_.push_back({create_force_field(setup, index, nullptr),
                           ValueEvaluator(force.strength, "strength of " + force_label(setup, index)),
                           force.world_region()});
    }
    if (!forces_.empty()) velocity_.emplace(layout);
    begin_step(0, 0);
}

void AmbientFlow::begin_step(int64_t step, double time) {
    step_ = step;
    time_ = time;
    is_evaluated_.assign(static_cast<size_t>(tile_count_.x) * tile_count_.y * tile_count_.z, false);
}

void AmbientFlow::evaluate(std::span<const CellBox> boxes) {
    if (forces_.empty()) return;
    std::vector<CellCoord> tiles;
    for (const CellBox& box : boxes) {
        const CellCoord low = glm::max(box.low, 0) / brick_side;
        const CellCoord high = glm::min(box.high / brick_side, tile_count_ - 1);
        for (int z = low.z; z <= high.z; ++z) {
            for (int y = low.y; y <= high.y; ++y) {
                for (int x = low.x; x <= high.x; ++x) {
                    auto is_done = is_evaluated_[tile_index({x, y, z})];
                    if (!is_done) tiles.emplace_back(x, y, z);
                    is_done = true;
                }
            }
        }
    }
    parallel_for(tiles.size(), [&](size_t index) { evaluate_tile(tiles[index]); });
}

glm::vec3 AmbientFlow::at_if_evaluated(const CellCoord& cell) const {
    if (!velocity_ || !is_evaluated_[tile_index(cell / brick_side)]) return glm::vec3(0);
    const size_t index = layout_.index(cell);
    return {(*velocity_)[0][index], (*velocity_)[1][index], (*velocity_)[2][index]};
}

/// Each cell stands in for a particle at rest, in the middle of its life.
void AmbientFlow::evaluate_tile(const CellCoord& tile) {
    static thread_local Block probes;
    static thread_local Column age, strength;
    static thread_local ForceAccumulator sum;
    probes.count = brick_voxels;
    tile_centres(layout_, tile, probes.position);
    probes.life.rows.fill(1);
    age.fill(0.5F);
    sum.air_velocity.fill(Vec3(0.0));
    const ParticleBatch batch{probes, age, time_, RandomKey(0)};
    for (const BoundForce& force : forces_) {
        force.strength.evaluate(batch, strength);
        if (force.region) force.region->attenuate(probes.position, probes.count, time_, strength);
        force.field->apply({batch, probes.position, step_, time_, step_seconds_, receiver_}, strength, sum);
    }
    const CellBox cells = tile_cells(layout_, tile);
    layout_.for_each_cell(cells.low, cells.high, [&](const CellCoord& cell, size_t index) {
        for (int axis = 0; axis < 3; ++axis) (*velocity_)[axis][index] = sum.air_velocity[axis][Brick::offset_of(cell)];
    });
}

}  // namespace plume::air
