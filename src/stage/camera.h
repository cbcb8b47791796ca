#pragma once

#include "core/fields/fields.h"
#include "geometry/model/rig.h"

namespace plume {

/// Circular motion of the camera about its target.
struct Orbit {
    double period = 20;  ///< In seconds.

    Fields fields();
    void check(Diagnostics& diagnostics) const;
};

/// What `camera.from` names.
struct CameraNode {
    NodeFrame frame;
    std::optional<ModelCamera> lens;
    Spline subject;  ///< Stands in for the target.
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
    std::string from;
    NumberValue roll = 0;
    NumberValue aperture = 0;
    std::optional<NumberValue> focus;
    std::shared_ptr<const CameraNode> node;  ///< Not a field: loading the scene fills it in.

    Fields fields();
    void check(Diagnostics& diagnostics) const;
    /// True if the view is the same at all times.
    bool is_static() const;
    /// Whether a camera from a node must keep its distance to a moving subject up to date.
    bool tracks_subject() const;
};

}  // namespace plume
