#pragma once

#include "core/facet.h"

namespace plume {

/// The soft shadow that solids cast on smoke from one direction: a blurred map of how much of the light they stop,
/// and how far along it they stand.
struct Shade {
    static constexpr int side = 256;

    /// Maps a square `width` across, round `middle`, from the direction `light`. `blur` is the width of the shadow's
    /// edge. Both are in metres.
    Shade(const Facets& solids, const Vec3& light, const Vec3& middle, double width, double blur);

    glm::vec3 center;
    glm::vec3 towards_light;
    /// In texels for each metre.
    glm::vec3 across;
    glm::vec3 down;
    std::vector<float> cover;
    /// Metres from `center` towards the light.
    std::vector<float> height;
};

}  // namespace plume
