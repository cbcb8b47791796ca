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

OrbitCamera::OrbitCamera(const Camera& camera, double time, std::optional<double> ground_height)
    : fov_(Spline(camera.fov).at(time).x) {
    const View view(camera, {1, 1}, time);
    distance_ = view.target_depth;
    target_ = view.eye + distance_ * view.forward;
    yaw_ = std::atan2(-view.right.z, view.right.x);
    pitch_ = std::asin(std::clamp(-view.forward.y, -1.0, 1.0));
    if (ground_height && view.eye.y > *ground_height) ground_height_ = ground_height;
    if (!view.perspective) ortho_height_ = view.height_at(distance_);
    if (view.perspective && camera.node) fov_ = std::atan(0.5 / view.focal_length) * 360 / pi_radians;
    // A rolled view's right says nothing about its heading.
    if ((camera.node || camera.roll != NumberValue(0)) && std::abs(pitch_) < max_pitch)
        yaw_ = std::atan2(-view.forward.x, -view.forward.z);
}

Vec3 OrbitCamera::backward() const {
    return {std::sin(yaw_) * std::cos(pitch_), std::sin(pitch_), std::cos(yaw_) * std::cos(pitch_)};
}

double OrbitCamera::view_height() const {
    return ortho_height_.value_or(2 * distance_ * std::tan(fov_ * pi_radians / 360));
}

void OrbitCamera::stay_above_ground() {
    if (!ground_height_) return;
    const double clearance = 0.005 * distance_;
    target_.y = std::max(target_.y, *ground_height_ + clearance - distance_ * std::sin(max_pitch));
    pitch_ = std::max(pitch_, std::asin(std::clamp((*ground_height_ + clearance - target_.y) / distance_, -1.0, 1.0)));
}

void OrbitCamera::look_along(int axis) {
    const bool is_there = backward()[axis] > 0.99999;
    returns_to_perspective_ = returns_to_perspective_ || !ortho_height_;
    ortho_height_ = view_height();
    yaw_ = axis == 0 ? (is_there ? -0.5 : 0.5) * pi_radians : axis == 2 && is_there ? pi_radians : 0;
    pitch_ = axis != 1 ? 0 : is_there && !ground_height_ ? -0.5 * pi_radians : 0.5 * pi_radians;
    if (ground_height_ && axis != 1) target_.y = std::max(target_.y, *ground_height_ + 0.01 * distance_);
}

void OrbitCamera::frame(const Bounds& bounds) {
    target_ = bounds.center();
    // A point has no size to go by.
    const double size = glm::length(bounds.size());
    const double height = size > 0 ? std::max(1.5 * size, 0.1 * view_height()) : 0.5 * view_height();
    zoom(std::log(height / view_height()) / std::log(zoom_per_notch));
}

void OrbitCamera::orbit(Vec2 drag) {
    if (std::exchange(returns_to_perspective_, false)) {
        distance_ = view_height() / (2 * std::tan(fov_ * pi_radians / 360));
        ortho_height_.reset();
    }
    yaw_ -= 0.7 * pi_radians * drag.x;
    pitch_ = std::clamp(pitch_ + 0.5 * pi_radians * drag.y, -max_pitch, max_pitch);
    stay_above_ground();
}

void OrbitCamera::pan(Vec2 drag) {
    const Vec3 right(std::cos(yaw_), 0, -std::sin(yaw_));
    target_ += view_height() * (drag.y * glm::cross(backward(), right) - drag.x * right);
    target_ = glm::clamp(target_, coordinate_limits.min / 2, coordinate_limits.max / 2);
    stay_above_ground();
}

void OrbitCamera::zoom(double notches) {
    double& extent = ortho_height_ ? *ortho_height_ : distance_;
    extent = std::clamp(extent * std::pow(zoom_per_notch, notches), 1e-3, 1e5);
    stay_above_ground();
}

Camera OrbitCamera::camera(Camera base) const {
    const double precision = 1e-3 * std::min(distance_, ortho_height_.value_or(infinity));
    base.position = round_to_precision(target_ + distance_ * backward(), precision);
    base.target = round_to_precision(target_, precision);
    base.orbit.reset();
    base.roll = 0;
    base.from.clear();
    const bool had_node = std::exchange(base.node, nullptr) != nullptr;
    base.ortho_height.reset();
    if (had_node || !base.fov.is_constant()) base.fov = round_to_precision(fov_, 0.01);
    if (ortho_height_) base.ortho_height = round_to_precision(*ortho_height_, 1e-3 * *ortho_height_);
    return base;
}

}  // namespace plume::preview
