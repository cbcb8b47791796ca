#include "render/snow_surface.h"

#include <algorithm>

#include "render/snow_shape.h"

namespace plume {
namespace {

gl::Mesh empty_snow_mesh() {
    return {{{3}, {3}}, gl::Record::triangle_corner};
}

void upload(const SnowMesh& from, gl::Mesh& to) {
    to.fill(std::as_bytes(std::span(from.corners)), from.triangles);
}

}  // namespace

SnowSurface::SnowSurface(double dusting)
    : dusting_(dusting), blanket_(empty_snow_mesh()), caps_(empty_snow_mesh()), map_({1, 1}, gl::Format::rgba32f) {
    clear();
}

void SnowSurface::clear() {
    upload({}, blanket_);
    upload({}, caps_);
    map_.upload(std::vector<glm::vec4>(map_.size().area()));
    whiteness_ = deepest_ = 0;
}

bool SnowSurface::set(const SnowCover* cover) {
    const std::span<const int64_t> depths = cover != nullptr ? cover->depths() : std::span<const int64_t>();
    if (std::ranges::equal(depths, depths_)) return false;
    depths_.assign(depths.begin(), depths.end());
    if (cover == nullptr) {
        clear();
        return true;
    }

    const Terrain& terrain = cover->terrain();
    const SnowShape shape(*cover, dusting_);
    upload(shape.blanket, blanket_);
    upload(shape.caps, caps_);
    const Size size{terrain.side(), terrain.side()};
    if (map_.size() != size) map_ = gl::Texture(size, gl::Format::rgba32f, gl::Sampling::linear);
    map_.upload(shape.map);
    whiteness_ = glm::smoothstep(0.0, dusting_, shape.beyond);
    deepest_ = shape.deepest;
    const Vec3 corner = terrain.middle_of({0, 0}) - 0.5 * terrain.cell_width();
    placing_ = {{"snow_map_transform", glm::vec3(corner.x, corner.z, 1 / (terrain.side() * terrain.cell_width()))},
                {"snow_max_step", static_cast<float>(terrain.highest_step())},
                {"snow_min_normal_y", static_cast<float>(1 / glm::length(Vec2(1, terrain.steepest_slope())))}};
    return true;
}

gl::Uniforms SnowSurface::uniforms() const {
    return placing_ + gl::Uniforms{{"snow_height_map", &map_}, {"outside_coverage", static_cast<float>(whiteness_)}};
}

}  // namespace plume
