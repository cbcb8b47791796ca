#include "preview/viewpoint.h"

#include <algorithm>
#include <numbers>

#include "core/spline.h"
#include "preview/rounding.h"
#include "splat/view.h"

namespace plume::preview {
namespace {

constexpr double half_turn = std::numbers::pi;
/// Just short of vertical, where the image would spin.
constexpr double steepest_pitch = 0.495 * half_turn;
constexpr double zoom_per_notch = 0.88;

}  // namespace

Viewpoint::Viewpoint(const Camera& camera, double time) : fov_(Spline(camera.fov).at(time).x) {
    const View view(camera, {1, 1}, time);
    distance_ = view.target_depth;
    target_ = view.eye + distance_ * view.forward;
    yaw_ = std::atan2(-view.right.z, view.right.x);
    pitch_ = std::asin(std::clamp(-view.forward.y, -1.0, 1.0));
    if (camera.ortho_height) ortho_height_ = view.height_at(distance_);
}

Vec3 Viewpoint::backward() const {
    return {std::sin(yaw_) * std::cos(pitch_), std::sin(pitch_), std::cos(yaw_) * std::cos(pitch_)};
}

void Viewpoint::orbit(Vec2 drag) {
    yaw_ -= 0.7 * half_turn * drag.x;
    pitch_ = std::clamp(pitch_ + 0.5 * half_turn * drag.y, -steepest_pitch, steepest_pitch);
}

void Viewpoint::pan(Vec2 drag) {
    const double height = ortho_height_.value_or(2 * distance_ * std::tan(fov_ * half_turn / 360));
    const Vec3 right(std::cos(yaw_), 0, -std::sin(yaw_));
    target_ += height * (drag.y * glm::cross(backward(), right) - drag.x * right);
    target_ = glm::clamp(target_, coordinate_limits.min / 2, coordinate_limits.max / 2);
}

void Viewpoint::zoom(double notches) {
    double& reach = ortho_height_ ? *ortho_height_ : distance_;
    reach = std::clamp(reach * std::pow(zoom_per_notch, notches), 1e-3, 1e5);
}

Camera Viewpoint::camera(Camera base) const {
    const double precision = 1e-3 * std::min(distance_, ortho_height_.value_or(infinity));
    const auto tidy = [&](const Vec3& point) {
        return Vec3(rounded(point.x, precision), rounded(point.y, precision), rounded(point.z, precision));
    };
    base.position = tidy(target_ + distance_ * backward());
    base.target = tidy(target_);
    base.orbit.reset();
    if (!base.fov.is_constant()) base.fov = rounded(fov_, 0.01);
    if (ortho_height_ && base.ortho_height) base.ortho_height = rounded(*ortho_height_, 1e-3 * *ortho_height_);
    return base;
}

}  // namespace plume::preview
