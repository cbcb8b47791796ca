#pragma once

#include "core/fields/fields.h"
#include "core/simd/column.h"
#include "sim/particles/rng.h"

namespace plume {

struct BoxShape {
    static constexpr std::string_view type = "box";
    static constexpr std::string_view about = "A box along the world's axes.";
    Vec3 size{0.0};

    Fields fields() {
        return {{"size", slot(size, extent_limits), "The full extent. A side may be 0.", Presence::required}};
    }
    void sample(const Rng& rng, Column3& offsets) const;
};

}  // namespace plume
