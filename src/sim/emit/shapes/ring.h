#pragma once

#include "core/fields/fields.h"
#include "sim/particles/rng.h"

namespace plume {

struct RingShape {
    static constexpr std::string_view type = "ring";
    static constexpr std::string_view about = "A circle. What rises from it is a thin tube, like a flame.";
    double radius = 0;
    Vec3 normal{0, 1, 0};
    int64_t spokes = 0;

    Fields fields() {
        return {{"radius", slot(radius, extent_limits), "From the centre to the circle.", Presence::required},
                {"normal", slot(normal, direction_limits), "Perpendicular to the circle's plane."},
                {"spokes", slot(spokes, {0, 1e4, ""}), "Above 0, only this many points, evenly spaced."}};
    }
    void check(Diagnostics& diagnostics) const { diagnostics.require_direction("normal", normal); }
    void sample(const Rng& rng, Column3& offsets) const;
    static Vec3 normal_at(const Vec3& offset) { return offset; }
};

}  // namespace plume
