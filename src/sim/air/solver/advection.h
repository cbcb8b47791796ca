#pragma once

#include "sim/air/grid/active_region.h"

namespace plume::air {

/// The quantities that the flow transports.
struct AdvectedFields {
    VectorField velocity;
    ScalarField heat;

    explicit AdvectedFields(const GridLayout& layout) : velocity(layout), heat(layout) {}
};

/// Dimensionally split semi-Lagrangian advection, with cubic interpolation clamped to the two nearest values. The
/// stencil walks upwind one cell at a time, so it uses shifted loads and no gathers. It reads only along links (pairs
/// of neighbouring sample points) that cross no wall.
class Advection {
public:
    explicit Advection(const ActiveRegion& region);

    /// Call whenever the region's flags have changed.
    void update_links();

    /// Advects `fields` for `seconds` by `velocity` + `wind`. Overwrites `scratch`. Unless `has_heat`, the heat is left
    /// as it is.
    void advect(const VectorField& velocity, const Vec3& wind, double seconds, bool has_heat, AdvectedFields& fields,
                AdvectedFields& scratch);

    /// The order of the axes alternates between steps, which cancels the leading splitting error.
    bool reverse_axes = false;

private:
    const ActiveRegion& region_;
    /// For each axis and index, four bits for each advected field: which links of its five-point stencil are open.
    std::array<std::vector<uint16_t>, 3> links_;
};

}  // namespace plume::air
