#pragma once

#include "sim/air/grid/mac_grid.h"

namespace plume::air {

/// The quantities that the flow transports.
struct AdvectedFields {
    VectorField velocity;
    ScalarField heat;

    explicit AdvectedFields(const GridLayout& layout) : velocity(layout), heat(layout) {}
};

/// Dimensionally split semi-Lagrangian advection, with cubic interpolation clamped to the two nearest values. A pass
/// moves values by at most one cell, so it uses shifted loads and no gathers. It reads only along links (pairs of
/// neighbouring sample points) that cross no wall.
class Advection {
public:
    explicit Advection(const MacGrid& grid);

    /// Advects `fields` for `seconds` by `velocity` + `wind`, whose components are at most `max_speeds`. Overwrites
    /// `scratch`.
    void advect(const VectorField& velocity, const Vec3& wind, const Vec3& max_speeds, double seconds,
                AdvectedFields& fields, AdvectedFields& scratch);

    /// The order of the axes alternates between steps, which cancels the leading splitting error.
    bool reverse_axes = false;

private:
    const MacGrid& grid_;
    /// For each axis and index, four bits for each advected field: which links of its five-point stencil are open.
    std::array<std::vector<uint16_t>, 3> links_;
};

}  // namespace plume::air
