#pragma once

#include "core/fields/fields.h"
#include "sim/particles/rng.h"

namespace plume {

struct LineShape {
    static constexpr std::string_view type = "line";
    static constexpr std::string_view about = "A polyline. What rises from it is a thin sheet.";
    std::vector<Vec3> points;

    Fields fields() {
        return {{"points", list_slot(points, 2, 1024, coordinate_limits), "Relative to the emitter's position.",
                 Presence::required}};
    }
    void sample(const Rng& rng, Column3& offsets) const;
};

}  // namespace plume
