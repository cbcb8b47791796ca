#pragma once

#include <optional>
#include <vector>

#include "core/math/spline.h"
#include "sim/air/solver/advection.h"
#include "sim/forces/air.h"

namespace plume::air {

/// The runtime form of an `AirSource`. It is swept: within a substep it acts all along its path and between all of its
/// keys, so a fast source leaves no gaps and a short puff is not missed.
class SourceState {
public:
    explicit SourceState(const AirSource& settings);

    /// Roughly the speed that it will give the air, in m/s, for choosing the substep.
    double estimated_speed(double time, double cell_size) const;
    /// Roughly how far it moves while it is on, in metres. A jump does not count.
    double travel(double time, double seconds) const;

    /// Chooses the instants of a substep at which `inject` evaluates the source.
    void plan_sweep(double time, double seconds, double cell_size);
    /// Sets the velocity and the heat within the swept sphere, and adds its expansion to `target_divergence`.
    void inject(const MacGrid& grid, const Vec3& wind, AdvectedFields& fields, ScalarField& target_divergence) const;
    /// Zeroes the cells of `target_divergence` that `inject` wrote.
    void clear_divergence(const MacGrid& grid, ScalarField& target_divergence) const;

private:
    struct SweepSample {
        double time;
        double fraction;  ///< Of the substep.
    };

    /// Cuts a span of time at the keys, and calls `visit(start, seconds)` for each piece.
    template <class Visit>
    void for_each_piece(double time, double seconds, const Visit& visit) const;
    /// For a span with no key inside it.
    double travel_between_keys(double time, double seconds) const;
    /// Calls `visit(index, weight)` for each sample point inside the sphere. The points lie `offset` cells from the
    /// cell centres, and `weight` is their coverage, up to 1.
    template <class Visit>
    void for_each_covered(const MacGrid& grid, double time, const Vec3& offset, const Visit& visit) const;

    Spline position_;
    Spline radius_;
    std::optional<Spline> velocity_;
    Spline heat_;
    Spline expansion_;
    Spline strength_;
    std::vector<double> key_times_;  ///< Of all its curves, sorted.
    std::vector<SweepSample> sweep_;
};

}  // namespace plume::air
