#include "preview/player/orbit_camera.h"

#include <algorithm>
#include <numbers>

#include "core/math/spline.h"
#include "preview/rounding.h"
#include "stage/view.h"

namespace plume::preview {
namespace {

constexpr double pi_radians = std::numbers::pi;
/// Just short of vertical, where the image would spin.
constexpr double max_pitch = 0.495 * pi_radians;
constexpr double zoom_per_notch = 0.88;

}  // namespace

OrbitCamera::OrbitCamera(const Camera& camera, double time) : fov_(Spline(camera.fov).at(time).x) {
    const View view(camera, {1, 1}, time);
    distance_ = view.target_depth;
    target_ = view.eye + distance_ * view.forward;
    yaw_ = std::atan2(-view.right.z, view.right.x);
    pitch_ = std::asin(std::clamp(-view.forward.y, -1.0, 1.0));
    if (!view.perspective) ortho_height_ = view.height_at(distance_);
    if (view.perspective && camera.node) fov_ = std::atan(0.5 / view.focal_length) * 360 / pi_radians;
    // A rolled view's right says nothing about its heading.
    if ((camera.node || camera.roll != NumberValue(0)) && std::abs(pitch_) < max_pitch)
        yaw_ = std::atan2(-view.forward.x, -view.forward.z);
}

Vec3 OrbitCamera::backward() const {
    return {std::sin(yaw_) * std::cos(pitch_), std::sin(pitch_), std::cos(yaw_) * std::cos(pitch_)};
}

void OrbitCamera::orbit(Vec2 drag) {
    yaw_ -= 0.7 * pi_radians * drag.x;
    pitch_ = std::clamp(pitch_ + 0.5 * pi_radians * drag.y, -max_pitch, max_pitch);
}

void OrbitCamera::pan(Vec2 drag) {
    const double height = ortho_height_.value_or(2 * distance_ * std::tan(fov_ * pi_radians / 360));
    const Vec3 right(std::cos(yaw_), 0, -std::sin(yaw_));
    target_ += height * (drag.y * glm::cross(backward(), right) - drag.x * right);
    target_ = glm::clamp(target_, coordinate_limits.min / 2, coordinate_limits.max / 2);
}

void OrbitCamera::zoom(double notches) {
    double& extent = ortho_height_ ? *ortho_height_ : distance_;
    extent = std::clamp(extent * std::pow(zoom_per_notch, notches), 1e-3, 1e5);
}

Camera OrbitCamera::camera(Camera base) const {
    const double precision = 1e-3 * std::min(distance_, ortho_height_.value_or(infinity));
    const auto round_point = [&](const Vec3& point) {
        return Vec3(round_to_precision(point.x, precision), round_to_precision(point.y, precision),
                    round_to_precision(point.z, precision));
    };
    base.position = round_point(target_ + distance_ * backward());
    base.target = round_point(target_);
    base.orbit.reset();
    base.roll = 0;
    base.from.clear();
    const bool had_node = std::exchange(base.node, nullptr) != nullptr;
    if (had_node) base.ortho_height = ortho_height_;
    if (had_node || !base.fov.is_constant()) base.fov = round_to_precision(fov_, 0.01);
    if (ortho_height_ && base.ortho_height)
        base.ortho_height = round_to_precision(*ortho_height_, 1e-3 * *ortho_height_);
    return base;
}

}  // namespace plume::preview
