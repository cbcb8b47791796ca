#pragma once

#include "core/fields/fields.h"
#include "sim/particles/block.h"

namespace plume {

/// A periodic boundary: a box in which what leaves one side comes in at the other.
struct Wrap {
    Vec3 center{0.0};
    Vec3 size{0.0};

    Fields fields() {
        return {{"center", slot(center, coordinate_limits), "The centre of the box."},
                {"size", slot(size, extent_limits), "The full extent. Along a side of 0 nothing wraps.",
                 Presence::required}};
    }

    /// Brings the block's particles inside, each with its trail.
    void apply(Block& block) const;
    /// Shortens the seconds `before` and `after` now to those in which each particle's straight path is inside the box.
    /// They must not be uniform.
    void clip_flight(const Block& block, Column& before, Column& after) const;
};

}  // namespace plume
