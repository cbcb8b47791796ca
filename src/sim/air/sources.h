#pragma once

#include "core/spline.h"
#include "sim/air/advection.h"
#include "sim/forces/air.h"

namespace plume::air {

/// An `AirSource` as it runs.
class Source {
public:
    explicit Source(const AirSource& settings);

    /// About how fast it will make the air move in cells of side `cell`, in m/s.
    double pace(double time, double cell) const;

    /// Sets the velocity and the heat within its sphere, and adds its expansion to `outflow`.
    void stir(const Grid& grid, double time, const Vec3& wind, Cargo& cargo, Layer& outflow) const;
    /// Undoes what `stir` added to `outflow`.
    void clear(const Grid& grid, double time, Layer& outflow) const;

private:
    /// Calls `visit(index, share)` for the points at `offset` from the centres that the sphere covers.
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
