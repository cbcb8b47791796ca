#pragma once

#include "core/fields/fields.h"

namespace plume {

/// Circular motion of the camera about its target.
struct Orbit {
    double period = 20;  ///< In seconds.

    Fields fields();
    void check(Diagnostics& diagnostics) const;
};

/// The scene's `camera` settings, which may vary over time. `View` evaluates them at one instant.
struct Camera {
    VectorValue position{Vec3(0, 2, 7)};
    VectorValue target{Vec3(0, 2, 0)};
    NumberValue fov = 40;
    std::optional<NumberValue> ortho_height;
    double shutter = 0;
    double near_fade = 0;
    std::optional<Orbit> orbit;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
    /// True if the view is the same at all times.
    bool is_static() const;
};

}  // namespace plume
