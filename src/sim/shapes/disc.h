#pragma once

#include "core/fields.h"
#include "sim/column.h"
#include "sim/random.h"

namespace plume {

struct DiscShape {
    static constexpr std::string_view type = "disc";
    static constexpr std::string_view about = "A horizontal disc.";
    double radius = 0;

    Fields fields() { return {{"radius", slot(radius, extent_limits), "From the centre to the rim.", Need::required}}; }
    void scatter(const Dice& dice, Columns& offsets) const;
};

}  // namespace plume
