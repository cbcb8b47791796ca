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

}  // namespace plume
