#pragma once

#include <optional>
#include <vector>

#include "sim/air/solver/carried_medium.h"
#include "sim/air/sources/particle_forcing.h"
#include "sim/air/sources/source_path.h"
#include "sim/air/sources/swept_shape.h"

namespace plume::air {

class SourceContext;

/// What an `AirSource` does to the air's own grid: its velocity, heat and expansion. It is swept along its path.
class SourceState {
public:
    explicit SourceState(const AirSource& settings);
    /// A source with a `shape` or `particles` does nothing until this is called. `context` must outlive it.
    void bind(const AirSource& settings, const SourceContext& context, size_t source);

    /// Roughly the speed that it will give the air, in m/s, for choosing the substep.
    double estimated_speed(double time, double cell_size) const;
    /// Roughly how far it moves while it is on, in metres. A jump does not count.
    double travel(double time, double seconds) const { return particles_ ? 0 : path_.travel(time, seconds); }

    /// Chooses the instants of a substep at which `inject` evaluates the source.
    void plan_sweep(double time, double seconds, double cell_size);
    /// Sets the velocity and the heat within the swept source, and adds its expansion to `target_divergence`.
    void inject(const MacGrid& grid, const Vec3& wind, AdvectedFields& fields, ScalarField& target_divergence);
    /// Boxes within the grid that cover all that `inject` wrote. They may overlap.
    const std::vector<CellBox>& written_cells() const { return written_; }
    /// Zeroes the cells of `target_divergence` that `inject` wrote.
    void clear_divergence(const MacGrid& grid, ScalarField& target_divergence) const;

private:
    /// Stands for the cells' centres, where an axis stands for their faces.
    static constexpr int cell_centers = 3;

    Vec3 velocity_at(double time) const {
        return path_.to_world(velocity_.at(time), time) +
               (inherit_ != 0 ? inherit_ * path_.velocity_at(time) : Vec3(0.0));
    }
    /// Calls `visit(index, weight)` for each face along an axis, or each centre, that is inside the source. `weight` is
    /// its coverage, up to 1.
    template <class Visit>
    void for_each_covered(const MacGrid& grid, double time, int points, const Visit& visit);
    template <class Visit>
    void for_each_in_shape(const MacGrid& grid, double time, int points, const Visit& visit);

    SourcePath path_;
    Spline radius_;
    Spline velocity_;
    Spline heat_;
    Spline expansion_;
    Spline strength_;
    double inherit_;
    bool sets_velocity_;
    bool has_expansion_;
    bool is_sphere_;
    std::vector<SweptShape> shapes_;  ///< Empty, or one for each axis and one for `cell_centers`.
    std::span<const SourceWall> walls_;
    std::optional<ParticleForcing> particles_;

    double substep_start_ = 0;
    double substep_seconds_ = 0;
    std::vector<SweepSample> sweep_;
    std::vector<CellBox> written_;
};

}  // namespace plume::air
