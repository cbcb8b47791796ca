#pragma once

#include "geometry/facet.h"
#include "splat/light/fire_light.h"
#include "stage/lights.h"

namespace plume {

/// The lights and occluders that shade lit particles.
struct LightingEnvironment {
    Lights lights;
    Vec3 ground_albedo{0.0};
    Facets occluders;

    /// Light reflected by the ground, which fills half of the sphere of directions around a particle.
    Vec3 ground_bounce() const { return 0.5 * ground_albedo * lights.ground_irradiance(); }

    std::vector<SphereLight> point_lights() const {
        std::vector<SphereLight> all;
        for (const PointLight& point : lights.points) {
            all.push_back({point.position, point.color.rgb * point.intensity, point.radius});
        }
        return all;
    }
};

}  // namespace plume
