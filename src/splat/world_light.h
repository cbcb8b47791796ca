#pragma once

#include <optional>

#include "splat/light/fire_light.h"
#include "splat/light/lattice.h"
#include "splat/view.h"

namespace plume {

struct SmokeShadow {
    const Lattice& lattice;
    const Volume& sun_depth;
    Vec3 towards_sun;  ///< No component is 0.
    double multiple;
};

/// What one frame's particles do to the light of the world.
struct WorldLight {
    const View& view;
    std::vector<Lamp> fires;  ///< Exposed.
    std::optional<SmokeShadow> shadow;
};

}  // namespace plume
