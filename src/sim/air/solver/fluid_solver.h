#pragma once

#include "sim/air/solver/carried_medium.h"
#include "sim/air/solver/pressure_projection.h"
#include "sim/air/solver/source_state.h"

namespace plume::air {

/// An incompressible Euler solver on a MAC grid. Each substep advects velocity and heat, applies body forces and
/// sources, then projects the velocity to be divergence-free. docs/internals/air-solver.md has the methods.
///
/// With a medium the air is only a means to move it, so the solver works near the medium and the fast air alone, in
/// longer substeps and with fewer pressure iterations.
class FluidSolver {
public:
    /// `medium` and `moving_walls` may be null. They must outlive the solver.
    FluidSolver(const Air& air, const MacGrid& grid, CarriedMedium* medium = nullptr,
                MovingWalls* moving_walls = nullptr);

    /// Advances from `time` by `seconds`, in substeps limited by the CFL condition and by the motion of sources and
    /// walls. If the CFL condition needs more than `max_substeps` it stops short, so a step of any length is stable.
    void advance(double time, double seconds, const Vec3& wind);

    /// On the faces, and relative to the wind: zero in undisturbed air, and at a wall its velocity minus the wind.
    const VectorField& velocity() const { return velocity_; }
    const ScalarField& heat() const { return fields_.heat; }
    const ActiveRegion& region() const { return region_; }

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
    struct Substep {
        double time;
        double seconds;
        double forced_seconds;  ///< The time for which confinement and friction act.
        Vec3 wind;
        double max_wall_speed;
    };

    template <class Self>
    static auto persistent_fields(Self& self) {
        return std::array{&self.velocity_[0], &self.velocity_[1], &self.velocity_[2], &self.fields_.heat,
                          &self.projection_.mean_pressure()};
    }

    /// Returns the largest component of velocity + wind, and keeps the fast air in the region.
    double measure_speed(const Vec3& wind);
    void substep(const Substep& step);
    void move_walls(const Substep& step);
    /// Brings everything up to date with the region's flags.
    void follow_region();

    const MacGrid& grid_;
    CarriedMedium* medium_;
    MovingWalls* moving_walls_;
    bool has_heat_;
    double cooling_;
    double vorticity_;
    double friction_;
    std::vector<SourceState> sources_;
    ActiveRegion region_;
    Advection advection_;
    PressureProjection projection_;
    VectorField velocity_;
    AdvectedFields fields_;
    AdvectedFields scratch_;
    ScalarField target_divergence_;
    /// The largest component of the velocity, a substep ago.
    float peak_speed_ = 0;
    std::vector<glm::vec2> range_speeds_;
    /// For each of the region's groups, the two masks for `ActiveRegion::cover_cells`: the cells whose speed is not
    /// negligible, and those so fast that the region must grow at once.
    std::vector<std::array<uint16_t, 2>> fast_cells_;
};

}  // namespace plume::air
