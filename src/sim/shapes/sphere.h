#pragma once

#include "core/fields.h"
#include "sim/column.h"
#include "sim/random.h"

namespace plume {

struct SphereShape {
    static constexpr std::string_view type = "sphere";
    static constexpr std::string_view about = "A solid ball.";
    double radius = 0;

    Fields fields() {
        return {{"radius", slot(radius, extent_limits), "From the middle to the surface.", Need::required}};
    }
    void scatter(const Dice& dice, Columns& offsets) const;
};

}  // namespace plume
