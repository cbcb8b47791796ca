#include "raster/mesh/prop_shadow.h"

namespace plume {

PropShadow::PropShadow(const World& world)
    : sun_(world.lights.sun),
      still_casters_(static_shadow_casters(world)),
      moving_casters_(moving_shadow_casters(world)) {}

void PropShadow::update(const View& view, double time) {
    if (max_component(sun_.irradiance()) <= 0 || (still_casters_.empty() && !moves())) return;
    const glm::vec3 to_sun = sun_.unit_direction();
    const double width = 3 * view.height_at(view.target_depth);
    const Vec3 center = ShadowMap::snap_center(to_sun, view.target(), width);
    if (!moves() && map_.side == width && map_.center == glm::vec3(center)) return;
    Facets casters = pose_casters(moving_casters_, time);
    casters.insert(casters.end(), still_casters_.begin(), still_casters_.end());
    map_ = ShadowMap(casters, to_sun, center, width, 0);
}

float PropShadow::visibility(const glm::vec3& position) const {
    const glm::vec3 offset = position - map_.center;
    const glm::vec2 at =
        glm::vec2(glm::dot(offset, map_.u_axis), glm::dot(offset, map_.v_axis)) + 0.5F * (ShadowMap::resolution + 1);
    if (map_.coverage.empty() || !(std::min(at.x, at.y) >= 0 && std::max(at.x, at.y) < ShadowMap::resolution)) return 1;
    const size_t texel = static_cast<size_t>(at.y) * ShadowMap::resolution + static_cast<size_t>(at.x);
    // The map is blurred, so the surface that a particle lies on must not count as being above it.
    const double behind = (map_.height[texel] - glm::dot(offset, map_.to_light)) / map_.blur_reach;
    return 1 - map_.coverage[texel] * static_cast<float>(std::clamp(behind - 0.5, 0.0, 1.0));
}

}  // namespace plume
