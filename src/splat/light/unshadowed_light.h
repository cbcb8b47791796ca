#pragma once

#include "splat/light/lighting_environment.h"

namespace plume {

/// The translucency of a leaf, a blade or a flake.
inline constexpr float thin_translucency = 0.8F;

/// The frame's lights with no shadowing, for materials that have `shadows` off and for shading by a normal.
struct UnshadowedLight {
    Vec3 sun;
    Vec3 to_sun;
    Vec3 ambient;
    std::vector<SphereLight> sphere_lights;

    UnshadowedLight(const LightingEnvironment& environment, std::span<const SphereLight> fires);

    /// Multiplies each particle's albedo by the light at its position.
    void illuminate(const Column3& positions, size_t count, Column3& albedo) const;
};

}  // namespace plume
