#pragma once

#include "core/math/spline.h"
#include "sim/air/solver/advection.h"
#include "sim/forces/air.h"

namespace plume::air {

/// The runtime form of an `AirSource`.
class SourceState {
public:
    explicit SourceState(const AirSource& settings);

    /// Roughly the speed that it will give the air, in m/s, for choosing the substep.
    double estimated_speed(double time, double cell_size) const;

    /// Sets the velocity and the heat within its sphere, and adds its expansion to `target_divergence`.
    void inject(const MacGrid& grid, double time, const Vec3& wind, AdvectedFields& fields,
                ScalarField& target_divergence) const;
    /// Zeroes the cells of `target_divergence` that `inject` wrote.
    void clear_divergence(const MacGrid& grid, double time, ScalarField& target_divergence) const;

private:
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
};

}  // namespace plume::air
