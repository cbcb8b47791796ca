#pragma once

#include "sim/air/solver/carried_medium.h"
#include "sim/air/solver/pressure_projection.h"
#include "sim/air/solver/source_state.h"

namespace plume::air {

/// An incompressible Euler solver on a MAC grid. Each substep advects velocity and heat, applies body forces and
/// sources, then projects the velocity to be divergence-free. docs/air.md has the methods.
class FluidSolver {
public:
    /// `medium` may be null. It must outlive the solver.
    FluidSolver(const Air& air, const MacGrid& grid, CarriedMedium* medium = nullptr);

    /// Advances from `time` by `seconds`, in substeps limited by the CFL condition and by the sources' motion. If the
    /// CFL condition needs more than `max_substeps` it stops short, so a step of any length is stable.
    void advance(double time, double seconds, const Vec3& wind);

    /// On the faces, and relative to the wind: zero in undisturbed air, and minus the wind at a wall.
    const VectorField& velocity() const { return velocity_; }
    const ScalarField& heat() const { return fields_.heat; }

    /// Everything that the next step depends on.
    std::vector<float> save_state() const;
    /// Ignores a state saved from a grid of another resolution.
    void restore_state(std::span<const float> state);

    /// Gives the sources their shapes, particles and walls. Plain spheres do not need it.
    void bind_sources(const Air& air, const SourceContext& context) {
        for (size_t index = 0; index < sources_.size(); ++index)
            sources_[index].bind(air.sources[index], context, index);
    }

private:
    template <class Self>
    static auto persistent_fields(Self& self) {
        return std::array{&self.velocity_[0], &self.velocity_[1], &self.velocity_[2], &self.fields_.heat,
                          &self.projection_.mean_pressure()};
    }

    /// The maximum of |velocity + wind| along each axis.
    Vec3 max_speeds(const Vec3& wind);
    void substep(double time, double seconds, const Vec3& wind, const Vec3& speeds);

    const MacGrid& grid_;
    CarriedMedium* medium_;
    double cooling_;
    double vorticity_;
    double friction_;
    std::vector<SourceState> sources_;
    Advection advection_;
    PressureProjection projection_;
    VectorField velocity_;
    AdvectedFields fields_;
    AdvectedFields scratch_;
    ScalarField target_divergence_;
    std::vector<Vec3> range_max_speeds_;
};

}  // namespace plume::air
