#pragma once

#include <optional>

#include "stage/view.h"

namespace plume::preview {

/// Between world space and the window's pixels.
struct ScreenProjection {
    View view;
    Vec2 center;    ///< Of the image in the window.
    double height;  ///< Of the image there.

    bool is_in_front(const Vec3& point) const { return !view.perspective || view.depth_of(point) >= view.near_depth(); }
    double metres_per_pixel(const Vec3& point) const {
        return view.height_at(std::max(view.depth_of(point), view.near_depth())) / height;
    }
    Vec2 to_screen(const Vec3& point) const { return center + view.project(point) * (height / view.size.height); }

    /// Clipped to the near plane.
    std::optional<std::pair<Vec2, Vec2>> to_screen(Vec3 from, Vec3 to) const {
        if (!is_in_front(from)) std::swap(from, to);
        if (!is_in_front(from)) return std::nullopt;
        if (!is_in_front(to))
            to = glm::mix(from, to,
                          (view.depth_of(from) - view.near_depth()) / (view.depth_of(from) - view.depth_of(to)));
        return {{to_screen(from), to_screen(to)}};
    }

    /// In pixels.
    double distance_to_line(Vec2 pixel, const Vec3& from, const Vec3& to) const {
        const std::optional<std::pair<Vec2, Vec2>> ends = to_screen(from, to);
        if (!ends) return infinity;
        const Vec2 span = ends->second - ends->first;
        const double along = glm::dot(pixel - ends->first, span) / std::max(glm::dot(span, span), 1e-12);
        return glm::distance(pixel, ends->first + std::clamp(along, 0.0, 1.0) * span);
    }

    struct Ray {
        Vec3 origin;
        Vec3 direction;  ///< A unit vector.
    };

    Ray ray_through(Vec2 pixel) const {
        const Vec2 offset = (pixel - center) * (view.height_at(1) / height);
        const Vec3 across = offset.x * view.right + offset.y * view.down;
        return view.perspective ? Ray{view.eye, glm::normalize(view.forward + across)}
                                : Ray{view.eye + across, view.forward};
    }

    /// Nothing if the ray runs along the plane, or meets it behind the eye.
    std::optional<Vec3> point_on_plane(Vec2 pixel, const Vec3& point, const Vec3& normal) const {
        const auto [origin, direction] = ray_through(pixel);
        const double cosine = glm::dot(direction, normal);
        if (std::abs(cosine) < 0.01) return std::nullopt;
        const Vec3 hit = origin + direction * (glm::dot(point - origin, normal) / cosine);
        return is_in_front(hit) ? std::optional(hit) : std::nullopt;
    }
};

}  // namespace plume::preview
