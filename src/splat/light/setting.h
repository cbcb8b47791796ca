#pragma once

#include "core/facet.h"
#include "splat/light/fire_light.h"
#include "splat/lights.h"

namespace plume {

/// The lights and occluders that shade lit particles.
struct Setting {
    Lights lights;
    Vec3 ground_albedo{0.0};
    Facets solids;

    /// Light reflected by the ground, which fills half of the sphere of directions around a particle.
    Vec3 from_ground() const { return 0.5 * ground_albedo * lights.from_above(); }

    std::vector<Lamp> lamps() const {
        std::vector<Lamp> all;
        for (const PointLight& point : lights.points) {
            all.push_back({point.position, point.color.rgb * point.intensity, point.radius});
        }
        return all;
    }
};

}  // namespace plume
