#pragma once

#include "sim/air/grid.h"

namespace plume::air {

/// The quantities that the flow transports.
struct Cargo {
    Layers velocity;
    Layer heat;

    explicit Cargo(const Lattice& lattice) : velocity(lattice), heat(lattice) {}
};

/// Dimensionally split semi-Lagrangian advection, with cubic interpolation clamped to the two nearest values. A pass
/// moves values by at most one cell, so it uses shifted loads and no gathers. It reads only along links (pairs of
/// neighbouring sample points) that cross no wall.
class Advection {
public:
    explicit Advection(const Grid& grid);

    /// Advects `fields` for `seconds` by `velocity` + `wind`, whose components are at most `max_speeds`. Overwrites
    /// `scratch`.
    void carry(const Layers& velocity, const Vec3& wind, const Vec3& fastest, double seconds, Cargo& cargo,
               Cargo& spare);

    /// The order of the axes alternates between steps, which cancels the leading splitting error.
    bool backwards = false;

private:
    const Grid& grid_;
    /// For each axis and index, four bits for each advected field: which links of its five-point stencil are open.
    std::array<std::vector<uint16_t>, 3> links_;
};

}  // namespace plume::air
