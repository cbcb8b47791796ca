#pragma once

#include <memory>

#include "core/simd/column.h"

namespace plume {

struct SimulationSetup;

/// A ramp from 0 on a collider to 1 at `width` metres from it. Curl noise whose potential is scaled by the ramp flows
/// along a wall and not into it (Bridson, Hourihan and Nordenstam, "Curl-noise for procedural fluid flow", 2007).
class BoundaryRamp {
public:
    virtual ~BoundaryRamp() = default;

    /// Null in a scene without air or without colliders.
    static std::unique_ptr<BoundaryRamp> create(const SimulationSetup& setup, double width);

    /// The output columns may be uniform (one value for all rows), as they are far from every wall.
    virtual void sample(const Column3& positions, size_t count, Column& ramp, Column3& gradient) const = 0;
};

}  // namespace plume
