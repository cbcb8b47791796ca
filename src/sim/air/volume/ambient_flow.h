#pragma once

#include <memory>
#include <optional>

#include "sim/air/solver/carried_medium.h"
#include "sim/forces/force_field.h"
#include "sim/forces/region.h"
#include "sim/particles/value_evaluator.h"

namespace plume::air {

/// The velocity that the scene's turbulence and vortices add to the air for its gas, exactly as they do for a particle
/// with unlimited drag. It is evaluated once a step, at the centres of the cells that are asked for.
class AmbientFlow {
public:
    /// `force_index` is the air's.
    AmbientFlow(const SimulationSetup& setup, size_t force_index, const GridLayout& layout);

    /// Forgets all cells. `time` is the middle of the step.
    void begin_step(int64_t step, double time);
    void forget() { is_evaluated_.assign(is_evaluated_.size(), false); }
    /// Evaluates those cells of `boxes` that this step has not yet.
    void evaluate(std::span<const CellBox> boxes);
    /// Null if no force acts on the gas.
    const VectorField* velocity() const { return velocity_ ? &*velocity_ : nullptr; }
    /// 0 at a cell that has not been evaluated.
    glm::vec3 at_if_evaluated(const CellCoord& cell) const;

private:
    struct BoundForce {
        std::unique_ptr<ForceField> field;
        ValueEvaluator strength;
        std::optional<Region> region;
    };

    size_t tile_index(const CellCoord& tile) const {
        return tile.x + tile_count_.x * (tile.y + static_cast<size_t>(tile_count_.y) * tile.z);
    }
    void evaluate_tile(const CellCoord& tile);

    const GridLayout& layout_;
    size_t receiver_;
    double step_seconds_;
    std::vector<BoundForce> forces_;
    std::optional<VectorField> velocity_;
    CellCoord tile_count_;
    std::vector<bool> is_evaluated_;  ///< For each tile.
    int64_t step_ = 0;
    double time_ = 0;
};

}  // namespace plume::air
