#pragma once

#include "core/fields/fields.h"
#include "core/simd/column.h"
#include "sim/particles/rng.h"

namespace plume {

struct SphereShape {
    static constexpr std::string_view type = "sphere";
    static constexpr std::string_view about = "A solid ball, or its surface.";
    double radius = 0;
    bool surface = false;

    Fields fields() {
        return {{"radius", slot(radius, extent_limits), "From the centre to the surface.", Presence::required},
                {"surface", slot(surface), "Leaves the inside empty."}};
    }
    void sample(const Rng& rng, Column3& offsets) const;
    static Vec3 normal_at(const Vec3& offset) { return offset; }
};

}  // namespace plume
