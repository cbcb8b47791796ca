#pragma once

#include "core/spline.h"
#include "sim/air/advection.h"
#include "sim/forces/air.h"

namespace plume::air {

/// The runtime form of an `AirSource`.
class Source {
public:
    explicit Source(const AirSource& settings);

    /// Roughly the speed that it will give the air, in m/s, for choosing the substep.
    double pace(double time, double cell) const;

    /// Sets the velocity and the heat within its sphere, and adds its expansion to `target_divergence`.
    void stir(const Grid& grid, double time, const Vec3& wind, Cargo& cargo, Layer& outflow) const;
    /// Zeroes the cells of `target_divergence` that `inject` wrote.
    void clear(const Grid& grid, double time, Layer& outflow) const;

private:
    /// Calls `visit(index, weight)` for each sample point inside the sphere. The points lie `offset` cells from the
    /// cell centres, and `weight` is their coverage, up to 1.
    template <class Visit>
    void for_covered(const Grid& grid, double time, const Vec3& offset, const Visit& visit) const;

    Spline position_;
    Spline radius_;
    std::optional<Spline> velocity_;
    Spline heat_;
    Spline expansion_;
    Spline strength_;
};

}  // namespace plume::air
