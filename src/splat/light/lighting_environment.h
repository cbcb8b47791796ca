#pragma once

#include "geometry/facet.h"
#include "splat/light/fire_light.h"
#include "stage/lights.h"
#include "stage/prop_geometry.h"

namespace plume {

/// The lights and occluders that shade lit particles and volumes.
struct LightingEnvironment {
    Lights lights;
    Vec3 ground_albedo{0.0};
    Facets occluders;
    std::vector<MovingCaster> moving_occluders;  ///< These shade only volumes.
    std::optional<Vec3> panorama_bounce;         ///< In place of the ground's.

    /// Light reflected by the ground, which fills half of the sphere of directions around a particle.
    Vec3 ground_bounce() const { return panorama_bounce.value_or(0.5 * ground_albedo * lights.ground_irradiance()); }

    std::vector<SphereLight> point_lights() const {
        std::vector<SphereLight> all;
        for (const PointLight& point : lights.points) {
            all.push_back({point.position, point.color.rgb * point.intensity, point.radius});
        }
        return all;
    }
};

}  // namespace plume
