#pragma once

#include <optional>

#include "splat/light/fire_light.h"
#include "splat/light/lattice.h"
#include "splat/view.h"

namespace plume {

/// The shadow that smoke casts on the world from the sun.
struct SmokeShadow {
    const Lattice& lattice;
    const Volume& sun_depth;
    Vec3 towards_sun;  ///< No component is 0, so a ray-box test can divide by it.
    double multiple;
};

/// The lighting that one frame's particles contribute to the world: firelight and smoke shadows.
struct WorldLight {
    const View& view;
    std::vector<Lamp> fires;  ///< With the exposure applied.
    std::optional<SmokeShadow> shadow;
};

}  // namespace plume
