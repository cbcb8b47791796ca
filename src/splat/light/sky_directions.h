#pragma once

#include <array>

#include "core/math/vectors.h"

namespace plume {

/// The sky is approximated by five beams at 35 degrees of elevation and one near the zenith. None is aligned with the
/// grid, so interpolation blurs their shadows as they travel.
inline const std::array<Vec3, 6> sky_directions{
    glm::normalize(Vec3(1.35, 1, 0.45)),  glm::normalize(Vec3(-0.85, 1, -1.15)), glm::normalize(Vec3(-1.35, 1, 0.45)),
    glm::normalize(Vec3(0.85, 1, -1.15)), glm::normalize(Vec3(0.1, 1, 1.45)),    glm::normalize(Vec3(-0.15, 1, -0.15))};

/// Those beams all come from high up, so this fraction of the sky's light, from the horizon, joins the ground's bounce.
inline constexpr double horizon_fraction = 0.25;

}  // namespace plume
