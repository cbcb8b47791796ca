#pragma once

#include "stage/camera.h"

namespace plume::preview {

/// A static camera that the mouse orbits, pans and zooms. Drags are in image heights, with +x right and +y down.
class OrbitCamera {
public:
    /// Starts where `camera` is at `time`. If that is above a ground, it stays above it.
    OrbitCamera(const Camera& camera, double time, std::optional<double> ground_height = {});

    void orbit(Vec2 drag);
    /// Moves the target so that it follows the mouse.
    void pan(Vec2 drag);
    /// Positive wheel notches zoom in.
    void zoom(double notches);

    /// Looks along an axis from its positive end, or from the other if it is there already. The view is orthographic
    /// until the next orbit.
    void look_along(int axis);
    /// Keeps its direction, and fills most of the image with the box.
    void frame(const Bounds& bounds);

    /// Returns `base` with this position and target, rounded so that they save as short numbers.
    Camera camera(Camera base) const;

    bool operator==(const OrbitCamera&) const = default;

private:
    Vec3 backward() const;
    double view_height() const;
    void stay_above_ground();

    Vec3 target_;
    double distance_;
    double yaw_;    ///< In radians from +Z, towards +X.
    double pitch_;  ///< In radians above the horizontal.
    double fov_;    ///< Vertical, in degrees.
    std::optional<double> ortho_height_;
    bool returns_to_perspective_ = false;
    std::optional<double> ground_height_;
};

}  // namespace plume::preview
