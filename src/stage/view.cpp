#include "stage/view.h"

#include <algorithm>

#include "core/math/spline.h"
#include "geometry/rotation.h"
#include "stage/overhead.h"

namespace plume {
namespace {

/// How far an orthographic eye, `elevation` above the ground, must back off so that the near plane clips neither the
/// ground along the image's bottom edge nor what stands there.
double distance_to_back_off(const View& view, double elevation) {
    const double sine = -view.forward.y;  // of the downward pitch
    const double cosine = -view.down.y;
    if (view.perspective || elevation <= 0 || sine <= 0) return 0;
    const double height = view.height_at(1);
    const double ground_depth = (elevation - 0.5 * height * cosine) / sine;
    // The top of a pole that fills the image is height × tan(pitch) nearer than its foot. Towards a top view that is
    // faded out, so that a roof above the camera stays clipped.
    const double headroom = height * (sine < 4 * cosine * cosine ? sine / cosine : 4 * cosine);
    constexpr double max_heights = 100;  // further off, single-precision depths would be too coarse
    return std::clamp(headroom - ground_depth, 0.0, max_heights * height);
}

void aim_at_target(const Camera& camera, double time, View& view) {
    const Vec3 target = Spline(camera.target).at(time);
    const Rotation turn = euler_rotation({0, camera.orbit ? 360 * time / camera.orbit->period : 0, 0});
    view.eye = Spline(camera.position).at(time);
    if (camera.orbit) view.eye = target + turn * (view.eye - target);
    view.target_depth = glm::max(glm::length(target - view.eye), 1e-6);
    view.forward = normalize_or(target - view.eye, {0, 0, -1});
    view.right = is_overhead(view.eye, target) ? turn * overhead_right(camera, time)
                                               : normalize_or(glm::cross(view.forward, Vec3(0, 1, 0)), turn[0]);
}

void follow_node(const Camera& camera, double time, View& view) {
    const Pose pose = camera.node->frame.at(time);
    view.eye = pose.translation;
    view.right = pose.rotation[0];
    view.forward = -pose.rotation[2];
    // The subject may be beside the camera, or at it.
    const Vec3 subject = camera.node->subject.at(camera.tracks_subject() ? time : 0);
    const double distance = glm::distance(subject, view.eye);
    view.target_depth = distance > 1e-3 ? glm::max(view.depth_of(subject), 0.5 * distance) : 1;
}

}  // namespace

View::View(const Camera& camera, Size frame, double time, std::optional<double> ground_height) : size(frame) {
    (camera.node ? follow_node : aim_at_target)(camera, time, *this);
    down = glm::cross(forward, right);

    ModelCamera lens{Spline(camera.fov).at(time).x};
    if (camera.ortho_height) lens.ortho_height = Spline(*camera.ortho_height).at(time).x;
    if (camera.node) lens = camera.node->lens.value_or(lens);
    perspective = !lens.ortho_height;
    focal_length = perspective
                       ? 0.5 * size.height * portable::cos_turns(lens.fov / 720) / portable::sin_turns(lens.fov / 720)
                       : size.height / *lens.ortho_height;

    if (ground_height) {
        camera_depth = distance_to_back_off(*this, eye.y - *ground_height);
        eye -= camera_depth * forward;
        target_depth += camera_depth;
    }
    if (const double turns = Spline(camera.roll).at(time).x / 360; turns != 0) {
        right = portable::cos_turns(turns) * right - portable::sin_turns(turns) * down;
        down = glm::cross(forward, right);
    }
    aperture = Spline(camera.aperture).at(time).x;
    if (aperture > 0) focus = camera.focus ? Spline(*camera.focus).at(time).x + camera_depth : target_depth;
}

}  // namespace plume
