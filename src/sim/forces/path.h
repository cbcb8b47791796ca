#pragma once

#include "core/fields/fields.h"
#include "sim/forces/force_field.h"

namespace plume {

struct Path {
    static constexpr std::string_view type = "path";
    static constexpr std::string_view about =
        "Draws particles to the nearest point of a smooth curve, and leads them along it. Past its end it lets go.";

    std::vector<Vec3> points;
    bool closed = false;
    double speed = 1;
    double radius = 0;
    double stiffness = 100;

    Fields fields() {
        return {{"points", list_slot(points, 2, 1024, coordinate_limits), "The curve passes through them in order.",
                 Presence::required},
                {"closed", slot(closed), "Joins the last point to the first."},
                {"speed", slot(speed, {0, 1e6, "m/s"}), "The speed along the curve."},
                {"radius", slot(radius, extent_limits),
                 "Each particle follows a copy of the curve, up to this far from it."},
                {"stiffness", slot(stiffness, {0, 1e6, "1/s²"}),
                 "Of a critically damped spring. Raise it for tight bends."}};
    }
    void check(Diagnostics& diagnostics) const;
    std::unique_ptr<ForceField> create_field(const ForceContext& context) const;
};

}  // namespace plume
