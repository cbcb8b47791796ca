#pragma once

#include "core/fields.h"
#include "sim/column.h"
#include "sim/random.h"

namespace plume {

struct SphereShape {
    static constexpr std::string_view type = "sphere";
    static constexpr std::string_view about = "A solid ball, or its surface.";
    double radius = 0;
    bool surface = false;

    Fields fields() {
        return {{"radius", slot(radius, extent_limits), "From the centre to the surface.", Need::required},
                {"surface", slot(surface), "Leaves the inside empty."}};
    }
    void scatter(const Dice& dice, Columns& offsets) const;
    static Vec3 normal_at(const Vec3& offset) { return offset; }
};

}  // namespace plume
