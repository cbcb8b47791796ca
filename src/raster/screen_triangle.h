#pragma once

#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace plume {

/// A projected triangle. A corner has x and y in pixels, and a nearness: a measure of depth that is linear in the image
/// and greater towards the eye.
struct ScreenTriangle {
    glm::vec3 a, b, c;

    /// Twice the area. Y is down, so it is negative for a front face.
    float signed_area() const { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }
    /// Of the nearness, for each pixel across and down.
    glm::vec2 slope() const {
        return glm::vec2((b.z - a.z) * (c.y - a.y) - (c.z - a.z) * (b.y - a.y),
                         (c.z - a.z) * (b.x - a.x) - (b.z - a.z) * (c.x - a.x)) /
               signed_area();
    }
    glm::vec3 low() const { return glm::min(a, glm::min(b, c)); }
    glm::vec3 high() const { return glm::max(a, glm::max(b, c)); }
};

}  // namespace plume
