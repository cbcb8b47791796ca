#pragma once

#include "core/fields/fields.h"
#include "sim/forces/force_field.h"

namespace plume {

struct Vortex {
    static constexpr std::string_view type = "vortex";
    static constexpr std::string_view about = "Air that whirls round an axis. Particles feel it through their `drag`.";
    Vec3 center{0.0};
    Vec3 axis{0, 1, 0};
    double swirl = 2;
    double radius = 1;
    double inflow = 0;
    double lift = 0;

    Fields fields() {
        return {{"center", slot(center, coordinate_limits), "A point on the axis."},
                {"axis", slot(axis, direction_limits), "Seen from its tip, the air turns anticlockwise."},
                {"swirl", slot(swirl, {-1e4, 1e4, "1/s"}), "The angular velocity on the axis, in radians."},
                {"radius", slot(radius, length_limits),
                 "Where the air is fastest. At a distance r all three parts are divided by 1 + (r / `radius`)²."},
                {"inflow", slot(inflow, {-1e4, 1e4, "1/s"}), "The speed towards the axis, for each metre from it."},
                {"lift", slot(lift, velocity_limits), "The speed along the axis."}};
    }
    void check(Diagnostics& diagnostics) const { diagnostics.require_direction("axis", axis); }

    std::unique_ptr<ForceField> create_field(const ForceContext& context) const;
};

}  // namespace plume
