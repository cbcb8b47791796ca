#pragma once

/// Simulated air: a grid-based fluid that carries particles around the colliders. docs/internals/air-solver.md has the
/// methods.
///
/// `Simulation` owns one `AirSimulation` for each `air` force, and steps it just ahead of the particles. The force
/// (sim/forces/air.cpp) only samples it. Start reading at `FluidSolver` (solver/); grid/ has the MAC grid and its
/// walls, sources/ what feeds the air, and volume/ the fire and smoke that it may carry.

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/fields/instance_info.h"
#include "sim/air/environment.h"
#include "sim/air/solver/fluid_solver.h"
#include "sim/air/sources/source_context.h"
#include "sim/air/velocity_sampler.h"
#include "sim/clock.h"

namespace plume {

struct Volume;
namespace air {
class GasSimulation;
struct GasGrid;
}  // namespace air

/// One box of air at run time.
class AirSimulation {
public:
    enum class InLoop { freeze, keep_running };

    /// `force_index` is that of an `air` force in the setup.
    AirSimulation(const SimulationSetup& setup, size_t force_index, InLoop in_loop = InLoop::freeze);
    ~AirSimulation();
    AirSimulation(const AirSimulation&) = delete;
    AirSimulation& operator=(const AirSimulation&) = delete;

    size_t force_index() const { return force_index_; }
    /// The force's `force_label`, which identifies the box in a checkpoint.
    const std::string& label() const { return label_; }

    /// True in a loop. A flow never repeats, so there particles sample its constant average, and it is not stepped.
    bool is_frozen() const { return is_frozen_; }
    /// Simulates `step`. Call once for each step, in order, before any particle takes it.
    void take_step(int64_t step);
    /// For handing particles to the sources, before each step.
    air::SourceContext& sources() { return sources_; }

    std::vector<float> save_state() const;
    /// Restores a state saved after `step`. Ignores one from a grid of another resolution.
    void restore_state(std::span<const float> state, int64_t step);

    const air::MacGrid& grid() const { return grid_; }
    /// In m/s on the faces, relative to `wind()`. Like `heat()`, it is that at the end of the last step simulated.
    const air::VectorField& velocity() const { return solver_.velocity(); }
    /// The upward acceleration at the cell centres, in m/s².
    const air::ScalarField& heat() const { return solver_.heat(); }
    /// The ambient wind during the last step simulated.
    const Vec3& wind() const { return wind_; }
    /// The velocity as particles feel it.
    const air::VelocitySampler& sampler() const { return sampler_; }

    /// The fuel, heat and smoke at the end of the last step simulated. Null if the force has no `volume`, and then
    /// `volume` and `gas_hash` must not be called.
    const air::GasGrid* gas() const;
    /// The gas to draw, `steps_ago` (0 to 1) before the end of that step.
    Volume volume(double steps_ago);
    uint64_t gas_hash() const;

private:
    AirSimulation(const SimulationSetup& setup, size_t force_index, InLoop in_loop, const Air& settings,
                  std::span<const air::WallTriangle> walls);

    Vec3 wind_during(int64_t step) const;
    void begin_gas_step(int64_t step);
    void advance(int64_t step);
    void update_sampler();
    void freeze_to_time_average();

    size_t force_index_;
    std::string label_;
    InstanceInfo instance_;
    Clock clock_;
    bool is_frozen_;
    air::AmbientWind ambient_wind_;
    bool affects_particles_;
    air::MacGrid grid_;
    air::MovingWalls moving_walls_;
    air::SourceContext sources_;
    std::unique_ptr<air::GasSimulation> gas_;
    air::FluidSolver solver_;
    air::VelocitySampler sampler_;
    Vec3 wind_{0.0};
};

}  // namespace plume
