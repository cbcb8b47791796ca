#pragma once

#include "core/facet.h"

namespace plume {

/// The soft shadow that solid geometry casts on smoke from one direction: a blurred orthographic map of the occluders'
/// coverage and of their distance along the light.
struct Shade {
    static constexpr int side = 256;

    /// Covers a square `width` across about `map_center`, seen from `direction`. `blur` is the width of the penumbra.
    /// Both widths are in metres.
    Shade(const Facets& solids, const Vec3& light, const Vec3& middle, double width, double blur);

    glm::vec3 center;
    glm::vec3 towards_light;
    /// The map's axes, in texels per metre.
    glm::vec3 across;
    glm::vec3 down;
    std::vector<float> cover;
    /// The occluder's distance from `center` towards the light, in metres.
    std::vector<float> height;
};

}  // namespace plume
