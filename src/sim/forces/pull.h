#pragma once

#include "core/fields/fields.h"
#include "sim/forces/force_field.h"

namespace plume {

struct Pull {
    static constexpr std::string_view type = "pull";
    static constexpr std::string_view about = "A spring towards an axis. It gives a flame its waist and its tip.";
    Vec3 center{0.0};
    Vec3 axis{0, 1, 0};
    double stiffness = 10;

    Fields fields() {
        return {{"center", slot(center, coordinate_limits), "A point on the axis."},
                {"axis", slot(axis, direction_limits), "The direction of the axis."},
                {"stiffness", slot(stiffness, {0, 1e6, "1/s²"}), "The acceleration for each metre from the axis."}};
    }
    void check(Diagnostics& diagnostics) const { diagnostics.require_direction("axis", axis); }
    std::unique_ptr<ForceField> create_field(const ForceContext& context) const;
};

}  // namespace plume
