#pragma once

#include <array>
#include <optional>

#include "core/image/image.h"
#include "stage/lights.h"

namespace plume {

/// Image-based lighting: a panorama split into a sun, which casts shadows, and the soft light that is left.
struct PanoramaLight {
    /// `rotation` is in degrees about Y. A ground with this albedo takes the place of the lower half.
    PanoramaLight(const LinearImage& panorama, double rotation, double intensity, std::optional<Vec3> ground_albedo);

    /// What a white matte surface with this normal shows, without the sun.
    Vec3 ambient(const Vec3& normal) const;

    Sun sun{.intensity = 0};
    LinearImage reflections;  ///< Small, rotated, and without the sun.
    /// Spherical harmonics of `ambient` (Ramamoorthi and Hanrahan 2001), as the coefficients of 1, x, y, z, xy, yz, xz,
    /// 3y² - 1 and x² - z².
    std::array<Vec3, 9> harmonics{};
    Vec3 on_level_ground{0.0};  ///< `ambient` for an upward normal, but exact.
    Vec3 mean_above{0.0};       ///< The mean radiance of each half.
    Vec3 mean_below{0.0};
};

}  // namespace plume
