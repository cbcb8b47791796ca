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
            {"near_fade", slot(near_fade, extent_limits), "Sprites fade out over this distance from the camera."},
            {"from", slot(from),
             "A model's camera, as `shot/Camera`. Its pose and lens replace `position`, `orbit` and `fov`."},
            {"roll", slot(roll, angle_limits, Variability::over_time),
             "Turns the camera anticlockwise about its view, so the picture turns clockwise."},
            {"aperture", slot(aperture, extent_limits, Variability::over_time),
             "The lens's diameter, for depth of field: the focal length over the f-number."},
            {"focus", slot(focus, length_limits, Variability::over_time),
             "The distance that is sharp. By default the target's."}};
}

void Camera::check(Diagnostics& diagnostics) const {
    if (from.empty() && position.is_constant() && target.is_constant() && position.min == target.min) {
        diagnostics.error("",
                          "the camera's position and target are the same point; move one, so that it has a direction");
    }
}

bool Camera::tracks_subject() const {
    return !node->frame.active_range().empty() || (aperture != NumberValue(0) && !focus);
}

bool Camera::is_static() const {
    if (!roll.is_constant() || !aperture.is_constant() || (focus && !focus->is_constant())) return false;
    if (node) return !tracks_subject() && (node->lens || ortho_height.value_or(fov).is_constant());
    return !orbit && position.is_constant() && target.is_constant() && ortho_height.value_or(fov).is_constant();
}

}  // namespace plume
