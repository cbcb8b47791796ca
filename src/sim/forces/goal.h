#pragma once

#include "core/fields/fields.h"
#include "sim/emit/shapes/shape.h"
#include "sim/forces/force_field.h"

namespace plume {

struct Goal {
    static constexpr std::string_view type = "goal";
    static constexpr std::string_view about =
        "Gives each particle a point of its own on a shape, and a critically damped spring to it. Two with keyed "
        "`strength` morph.";

    Shape shape;
    VectorValue position;
    VectorValue rotation;
    double stiffness = 20;

    Fields fields() {
        return {{"shape", slot(shape), "Any emitter shape. An `image` also gives the particles its colours.",
                 Presence::required},
                {"position", slot(position, coordinate_limits, Variability::over_time), "The centre of the shape."},
                {"rotation", slot(rotation, angle_limits, Variability::over_time),
                 "Turns the shape about X, then Y, then Z."},
                {"stiffness", slot(stiffness, {0, 1e6, "1/s²"}),
                 "Particles come within 1% in 6.6 / √`stiffness` seconds."}};
    }
    std::unique_ptr<ForceField> create_field(const ForceContext& context) const;
};

}  // namespace plume
