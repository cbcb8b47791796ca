#include "stage/view.h"

#include "core/math/spline.h"
#include "geometry/rotation.h"

namespace plume {

View::View(const Camera& camera, Size frame, double time)
    : size(frame), eye(Spline(camera.position).at(time)), perspective(!camera.ortho_height) {
    const Vec3 target = Spline(camera.target).at(time);
    const Rotation turn = euler_rotation({0, camera.orbit ? 360 * time / camera.orbit->period : 0, 0});
    if (camera.orbit) eye = target + turn * (eye - target);
    const Vec3 to_target = target - eye;
    target_depth = glm::max(glm::length(to_target), 1e-6);
    forward = normalize_or(to_target, {0, 0, -1});
    right = normalize_or(glm::cross(forward, Vec3(0, 1, 0)), turn[0]);
    down = glm::cross(forward, right);
    if (camera.ortho_height) {
        focal_length = size.height / Spline(*camera.ortho_height).at(time).x;
    } else {
        const double half_angle = Spline(camera.fov).at(time).x / 720;
        focal_length = 0.5 * size.height * portable::cos_turns(half_angle) / portable::sin_turns(half_angle);
    }
}

}  // namespace plume
