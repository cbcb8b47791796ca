#pragma once

#include <memory>

#include "sim/column.h"

namespace plume {

struct Setup;

/// A ramp from 0 on a collider to 1 at `width` metres from it. Curl noise whose potential is scaled by the ramp flows
/// along a wall and not into it (Bridson, Hourihan and Nordenstam, "Curl-noise for procedural fluid flow", 2007).
class Shelter {
public:
    virtual ~Shelter() = default;

    /// Null in a scene without air or without colliders.
    static std::unique_ptr<Shelter> of(const Setup& setup, double reach);

    /// The output columns may be uniform (one value for all rows), as they are far from every wall.
    virtual void sample(const Columns& positions, size_t count, Column& ramp, Columns& gradient) const = 0;
};

}  // namespace plume
