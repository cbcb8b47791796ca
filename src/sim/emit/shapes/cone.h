#pragma once

#include "core/fields/fields.h"
#include "sim/particles/rng.h"

namespace plume {

struct ConeShape {
    static constexpr std::string_view type = "cone";
    static constexpr std::string_view about = "A solid cone that stands on the emitter's position, or its side.";
    double radius = 0;
    double height = 0;
    bool surface = false;

    Fields fields() {
        return {{"radius", slot(radius, extent_limits), "The radius of the base.", Presence::required},
                {"height", slot(height, extent_limits), "From the base to the tip.", Presence::required},
                {"surface", slot(surface), "Leaves the inside and the base empty."}};
    }
    void sample(const Rng& rng, Column3& offsets) const;
    Vec3 normal_at(const Vec3& offset) const {
        return normalize_or({offset.x, 0, offset.z}, Vec3(0.0)) * height + Vec3(0, radius, 0);
    }
};

}  // namespace plume
