#pragma once

#include "core/image/image.h"
#include "stage/camera.h"

namespace plume {

/// The camera evaluated at one instant. Pixels count from the top left corner, and depth is in metres along `forward`.
struct View {
    Size size;
    Vec3 eye;
    Vec3 right;
    Vec3 down;
    Vec3 forward;
    bool perspective;
    /// Pixels per metre at a depth of one metre, or at any depth if orthographic.
    double focal_length;
    double target_depth;
    /// The depth of the camera's `position`, from which haze is measured. 0 unless `eye` has backed off from it.
    double camera_depth = 0;
    double aperture = 0;  ///< The diameter of a thin lens, in metres. 0 for a pinhole.
    double focus = 1;     ///< The depth that it keeps sharp.

    /// An orthographic view that looks down on a ground backs off along its axis, which moves nothing in the image,
    /// until the near plane clears that ground and what stands on it.
    View(const Camera& camera, Size frame, double time, std::optional<double> ground_height = {});
    bool operator==(const View&) const = default;

    Vec3 target() const { return eye + forward * target_depth; }
    double depth_of(const Vec3& point) const { return glm::dot(point - eye, forward); }
    /// The near plane.
    double near_depth() const { return glm::min(1e-3 * target_depth, 0.01); }
    /// In pixels from the centre of the image. A point behind the near plane is taken to be on it.
    Vec2 project(const Vec3& point) const {
        const double scale = focal_length / (perspective ? glm::max(depth_of(point), near_depth()) : 1);
        return scale * Vec2(glm::dot(point - eye, right), glm::dot(point - eye, down));
    }
    /// The radius of the circle of confusion, in pixels, up to a quarter of the image's height.
    double defocus_radius(double depth) const {
        const double metres = 0.5 * aperture * glm::abs(depth - focus) / focus;
        return glm::min(metres * focal_length / (perspective ? glm::max(depth, near_depth()) : 1), 0.25 * size.height);
    }
    /// The height of the view at `depth`, in metres.
    double height_at(double depth) const { return size.height * (perspective ? depth : 1) / focal_length; }
};

/// The world axis along which a view in `direction` most nearly looks.
inline int dominant_axis(const Vec3& direction) {
    const Vec3 size = glm::abs(direction);
    return size.x > glm::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
}

}  // namespace plume
