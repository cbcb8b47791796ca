#pragma once

#include "geometry/facet.h"

namespace plume {

/// The soft shadow that solid geometry casts on smoke from one direction: a blurred orthographic map of the occluders'
/// coverage and of their distance along the light.
struct ShadowMap {
    static constexpr int resolution = 256;

    ShadowMap() = default;
    /// Covers a square `width` across about `map_center`, seen from `direction`. `blur` is the width of the penumbra.
    /// Both widths are in metres.
    ShadowMap(const Facets& occluders, const Vec3& direction, const Vec3& map_center, double width, double blur);

    /// A point near `point` such that maps of one width about any such points have their texels in the same places.
    static Vec3 snap_center(const Vec3& direction, const Vec3& point, double width);

    double side = 0;        ///< The width, in metres.
    double blur_reach = 0;  ///< How far an occluder's coverage spreads, in metres.
    glm::vec3 center{0.0F};
    glm::vec3 to_light{0.0F};
    /// The map's axes, in texels per metre.
    glm::vec3 u_axis{0.0F};
    glm::vec3 v_axis{0.0F};
    std::vector<float> coverage;
    /// The occluder's distance from `center` towards the light, in metres.
    std::vector<float> height;
};

}  // namespace plume
