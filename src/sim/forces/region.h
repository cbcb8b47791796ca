#pragma once

#include "core/fields/fields.h"
#include "core/simd/column.h"

namespace plume {

/// Where a force acts: a sphere, or an axis-aligned box.
struct Region {
    Vec3 center{0.0};
    std::optional<Vec3> size;
    std::optional<double> radius;
    double fade = 0;

    Fields fields();
    void check(Diagnostics& diagnostics) const;

    /// Multiplies `strength` by 1 inside the region, falling by a smoothstep to 0 at `fade` metres outside it.
    void attenuate(const Column3& positions, size_t count, Column& strength) const;
};

}  // namespace plume
