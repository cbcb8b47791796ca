#include "geometry/volume/volume_material.h"

namespace plume {

glm::mat3 flame_palette(const std::optional<Color>& color) {
    if (!color) return glm::mat3(1.0F);
    const double peak = max_component(color->rgb);
    if (peak <= 0) return glm::mat3(0.0F);
    // Each primary becomes a tint of the hue with the same luminance. A black body gains green and then blue as it
    // heats, so those are the paler tints.
    const auto tint = [&](const Vec3& primary, double paleness) {
        const Vec3 rgb = glm::mix(color->rgb / peak, Vec3(1.0), paleness);
        return glm::vec3(rgb * (luminance(primary) / luminance(rgb)));
    };
    return {tint({1, 0, 0}, 0), tint({0, 1, 0}, 0.12), tint({0, 0, 1}, 1)};
}

}  // namespace plume
