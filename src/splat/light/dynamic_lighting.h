#pragma once

#include <optional>

#include "splat/light/fire_light.h"
#include "splat/light/light_grid.h"
#include "stage/view.h"

namespace plume {

/// Wrap lighting: a fire is an area light, so this times radius² / (distance² + radius²) is added to a surface's
/// cosine.
inline constexpr float fire_light_wrap = 0.25F;

/// The grids of smoke that can shade the world: every cascade of the particles, and some volumes.
inline constexpr size_t max_shadow_grids = 32;

/// The shadow that smoke casts on the world from the sun.
struct SmokeShadow {
    const BeamShadow& sun;
    double multiple_scattering;
};

/// The lighting that one frame's particles and volumes contribute to the world: firelight and smoke shadows.
struct DynamicLighting {
    const View& view;
    std::vector<SphereLight> fires;  ///< With the exposure applied.
    std::optional<SmokeShadow> shadow;
};

}  // namespace plume
