#pragma once

#include "core/fields/fields.h"
#include "core/simd/column.h"
#include "geometry/attachment.h"

namespace plume {

/// Where a force acts: a sphere, or a box along the axes of its frame.
struct Region {
    VectorValue center;
    std::optional<Vec3> size;
    std::optional<double> radius;
    double fade = 0;
    Attachment attach;

    Fields fields();
    void check(Diagnostics& diagnostics) const;

    /// Multiplies `strength` by 1 inside the region, falling by a smoothstep to 0 at `fade` metres outside it.
    void attenuate(const Column3& positions, size_t count, double time, Column& strength) const;
};

}  // namespace plume
