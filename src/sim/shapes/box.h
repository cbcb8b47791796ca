#pragma once

#include "core/fields.h"
#include "sim/column.h"
#include "sim/random.h"

namespace plume {

struct BoxShape {
    static constexpr std::string_view type = "box";
    static constexpr std::string_view about = "A box along the world's axes.";
    Vec3 size{0.0};

    Fields fields() {
        return {{"size", slot(size, extent_limits), "The full extent. A side may be 0.", Need::required}};
    }
    void scatter(const Dice& dice, Columns& offsets) const;
};

}  // namespace plume
