#pragma once

#include "core/fields.h"
#include "sim/forces/actor.h"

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
    void check(Findings& findings) const { findings.need_direction("axis", axis); }
    std::unique_ptr<Actor> start(const Surroundings& surroundings) const;
};

}  // namespace plume
