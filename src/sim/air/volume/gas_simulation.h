#pragma once

/// Fire and smoke as a volume: fuel, temperature and smoke on a fine, sparse grid that the air carries.
/// docs/internals/combustion.md has the methods.
///
/// In each of the air's substeps the gas is advected (gas_advection.h), fed by the sources (../sources/), burnt and
/// cooled (combustion.h), and then pushes the air (gas_forces.h). snapshot.h turns it into a `Volume` to draw.

#include "sim/air/sources/gas_sources.h"
#include "sim/air/volume/combustion.h"
#include "sim/air/volume/gas_forces.h"
#include "sim/air/volume/snapshot.h"

namespace plume::air {

/// The `volume` of one box of air, at run time.
class GasSimulation final : public CarriedMedium {
public:
    /// `force_index` is the air's. Gas dissolves between `unfaded` and the sides of the grid.
    GasSimulation(const SimulationSetup& setup, size_t force_index, const MacGrid& grid,
                  std::span<const WallTriangle> walls, const SourceContext& sources, const Bounds& unfaded);

    /// Call before the solver takes a step. `time` is the middle of the step.
    void begin_step(int64_t step, double time) { ambient_.begin_step(step, time); }
    void advect(const VectorField& velocity, const Vec3& wind, double time, double seconds) override;
    void react(double time, double seconds, VectorField& velocity, ScalarField& target_divergence) override;
    double viscosity() const override { return model_.viscosity; }
    const std::vector<CellBox>& occupied_cells() const override { return occupied_; }

    const GasGrid& gas() const { return gas_; }
    /// The gas as it was `seconds_ago`, within the last step: advected backwards by the air's present `velocity`.
    Volume volume(const VectorField& velocity, double seconds_ago);
    /// Hashes every voxel. The result does not depend on the order of the bricks.
    uint64_t hash() const;

    /// Appends everything that the next step depends on.
    void save_state(std::vector<float>& state) const;
    /// Ignores a state saved from a grid of another resolution, or with other channels.
    void restore_state(std::span<const float> state);

private:
    const MacGrid& grid_;
    CombustionModel model_;
    GasThresholds thresholds_;
    GasGrid gas_;
    SparseGrid means_;  ///< With the channels of `CellMean`.
    TextureCoordinates coordinates_;
    GasSources sources_;
    AmbientFlow ambient_;
    AbsorbingLayer layer_;
    GasForces forces_;
    WallFit wall_fit_;
    std::vector<CellBox> occupied_;
    glm::vec3 wind_{0.0F};  ///< In the last substep.
    /// The order of the axes alternates between substeps, which cancels the leading splitting error.
    bool reverse_axes_ = false;
};

}  // namespace plume::air
