#pragma once

#include "core/fields/fields.h"
#include "core/simd/column.h"
#include "sim/particles/rng.h"

namespace plume {

struct PointShape {
    static constexpr std::string_view type = "point";
    static constexpr std::string_view about = "All particles start at the emitter's position.";

    Fields fields() { return {}; }
    void sample(const Rng& rng, Column3& offsets) const;
};

}  // namespace plume
