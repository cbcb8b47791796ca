#include "splat/volume/light/solid_shadows.h"

#include <glm/trigonometric.hpp>

#include "core/parallel.h"

namespace plume {

SolidShadows::SolidShadows(const Facets& occluders, const Lights& lights, const Bounds& volume_bounds)
    : bounds(volume_bounds) {
    if (occluders.empty()) return;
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

}  // namespace plume
