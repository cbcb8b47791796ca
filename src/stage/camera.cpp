#include "stage/camera.h"

namespace plume {

Fields Orbit::fields() {
    return {{"period", slot(period, {-1e6, 1e6, "s"}),
             "The time of one turn, counter-clockwise from above; below 0, clockwise."}};
}

void Orbit::check(Diagnostics& diagnostics) const {
    if (glm::abs(period) < 1e-3) {
        diagnostics.error("period", "is too short for a turn; give at least 0.001 s, or leave `orbit` out");
    }
}

Fields Camera::fields() {
    return {{"position", slot(position, coordinate_limits, Variability::over_time), "Where the camera is."},
            {"target", slot(target, coordinate_limits, Variability::over_time), "What it looks at. Y stays up."},
            {"orbit", slot(orbit), "Rotates `position` about the vertical axis through `target`, from time 0."},
            {"fov", slot(fov, {0.01, 170, "degrees"}, Variability::over_time), "The vertical field of view."},
            {"ortho_height", slot(ortho_height, length_limits, Variability::over_time),
             "Makes the view orthographic, with this full height, in place of `fov`."},
            {"shutter", slot(shutter, {0, 720, "degrees"}),
             "The shutter angle, for motion blur: 360 is open for a whole frame, 180 is film. It is centred on the "
             "frame's time."},
            {"near_fade", slot(near_fade, extent_limits), "Sprites fade out over this distance from the camera."}};
}

void Camera::check(Diagnostics& diagnostics) const {
    if (position.is_constant() && target.is_constant() && position.min == target.min) {
        diagnostics.error("",
                          "the camera's position and target are the same point; move one, so that it has a direction");
    }
}

bool Camera::is_static() const {
    return !orbit && position.is_constant() && target.is_constant() && ortho_height.value_or(fov).is_constant();
}

}  // namespace plume
