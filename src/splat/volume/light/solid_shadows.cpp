#include "splat/volume/light/solid_shadows.h"

#include <glm/trigonometric.hpp>

#include "core/parallel.h"

namespace plume {

SolidShadows::SolidShadows(const Facets& occluders, const Lights& lights, const Bounds& volume_bounds)
    : bounds(volume_bounds) {
    if (occluders.empty()) return;
    for (const Facet& facet : occluders) occluder_bounds_.grow(facet.bounds());
    // The margin holds the solids that only their blur brings into the volume.
    const double width = 1.1 * glm::length(bounds.size());
    if (max_component(lights.sky.rgb) > 0) sky.resize(sky_directions.size());
    parallel_for(sky.size() + 1, [&](size_t index) {
        if (index < sky.size()) {
            sky[index] = ShadowMap(occluders, sky_directions[index], bounds.center(), width, width / 12);
        } else if (max_component(lights.sun.irradiance()) > 0) {
            const double penumbra = 0.25 * width * glm::radians(lights.sun.softness);
            sun.emplace(occluders, lights.sun.unit_direction(), bounds.center(), width, penumbra);
        }
    });
}

bool SolidShadows::may_shade(const ShadowMap& map, const Vec3& center, double radius) const {
    // The slab test, on a box that also holds the blur.
    const Bounds box = occluder_bounds_.padded(radius + map.blur_reach);
    const Vec3 direction = glm::mix(Vec3(map.to_light), Vec3(1e-9), glm::equal(map.to_light, glm::vec3(0)));
    const Vec3 to_min = (box.min - center) / direction;
    const Vec3 to_max = (box.max - center) / direction;
    return std::max(max_component(glm::min(to_min, to_max)), 0.0) <= -max_component(-glm::max(to_min, to_max));
}

}  // namespace plume
