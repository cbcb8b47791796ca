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

}  // namespace

View::View(const Camera& camera, Size frame, double time, std::optional<double> ground_height)
    : size(frame), eye(Spline(camera.position).at(time)), perspective(!camera.ortho_height) {
    const Vec3 target = Spline(camera.target).at(time);
    const Rotation turn = euler_rotation({0, camera.orbit ? 360 * time / camera.orbit->period : 0, 0});
    if (camera.orbit) eye = target + turn * (eye - target);
    const Vec3 to_target = target - eye;
    target_depth = glm::max(glm::length(to_target), 1e-6);
    forward = normalize_or(to_target, {0, 0, -1});
    right = is_overhead(eye, target) ? turn * overhead_right(camera, time)
                                     : normalize_or(glm::cross(forward, Vec3(0, 1, 0)), turn[0]);
    down = glm::cross(forward, right);
    if (camera.ortho_height) {
        focal_length = size.height / Spline(*camera.ortho_height).at(time).x;
    } else {
        const double half_angle = Spline(camera.fov).at(time).x / 720;
        focal_length = 0.5 * size.height * portable::cos_turns(half_angle) / portable::sin_turns(half_angle);
    }
    if (!ground_height) return;
    camera_depth = distance_to_back_off(*this, eye.y - *ground_height);
    eye -= camera_depth * forward;
    target_depth += camera_depth;
}

}  // namespace plume
