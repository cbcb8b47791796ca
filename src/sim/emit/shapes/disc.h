#pragma once

#include "core/fields/fields.h"
#include "core/simd/column.h"
#include "sim/particles/rng.h"

namespace plume {

struct DiscShape {
    static constexpr std::string_view type = "disc";
    static constexpr std::string_view about = "A horizontal disc.";
    double radius = 0;

    Fields fields() {
        return {{"radius", slot(radius, extent_limits), "From the centre to the rim.", Presence::required}};
    }
    void sample(const Rng& rng, Column3& offsets) const;
};

}  // namespace plume
