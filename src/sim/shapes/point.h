#pragma once

#include "core/fields.h"
#include "sim/column.h"
#include "sim/random.h"

namespace plume {

struct PointShape {
    static constexpr std::string_view type = "point";
    static constexpr std::string_view about = "All particles start at the emitter's position.";

    Fields fields() { return {}; }
    void scatter(const Dice& dice, Columns& offsets) const;
};

}  // namespace plume
