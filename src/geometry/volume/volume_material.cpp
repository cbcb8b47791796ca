#include "geometry/volume/volume_material.h"

namespace plume {

glm::mat3 flame_palette(const std::optional<Color>& color) {
    if (!color) return {1.0F};
    const glm::vec3 hue(color->rgb);
    const glm::vec3 to_white = static_cast<float>(max_component(color->rgb)) - hue;
    // A black body gains green and then blue as it heats.
    return {hue, 0.15F * to_white, 0.85F * to_white};
}

}  // namespace plume
