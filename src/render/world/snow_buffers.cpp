#include "render/world/snow_buffers.h"

#include <algorithm>

#include "render/world/snow_geometry.h"

namespace plume {
namespace {

WorldGeometry::DrawBatch snow_batch(const IndexedMesh& mesh) {
    WorldGeometry::DrawBatch batch{WorldGeometry::SurfaceKind::snow};
    batch.parts.push_back({.triangles = PropVertices(mesh)});
    return batch;
}

}  // namespace

SnowBuffers::SnowBuffers(double dusting)
    : dusting_(dusting),

      height_map_({1, 1}, gl::Format::rgba32f) {
    clear();
}

void SnowBuffers::clear() {
    blanket_ = snow_batch({});
    caps_ = snow_batch({});
    height_map_.upload(std::vector<glm::vec4>(height_map_.size().area()));
    outside_coverage_ = max_depth_ = 0;
}

bool SnowBuffers::update(const SnowCover* cover) {
    const std::span<const int64_t> depths = cover != nullptr ? cover->depths() : std::span<const int64_t>();
    if (std::ranges::equal(depths, depths_)) return false;
    depths_.assign(depths.begin(), depths.end());
    if (cover == nullptr) {
        clear();
        return true;
    }

    const SnowTerrain& terrain = cover->terrain();
    const SnowGeometry geometry(*cover, dusting_);
    blanket_ = snow_batch(geometry.blanket);
    caps_ = snow_batch(geometry.caps);
    const Size size{terrain.resolution(), terrain.resolution()};
    if (height_map_.size() != size) height_map_ = gl::Texture(size, gl::Format::rgba32f, gl::SamplerMode::linear);
    height_map_.upload(geometry.height_map);
    outside_coverage_ = glm::smoothstep(0.0, dusting_, geometry.outside_depth);
    max_depth_ = geometry.max_depth;
    const Vec3 corner = terrain.cell_center({0, 0}) - 0.5 * terrain.cell_width();
    map_uniforms_ = {
        {"snow_map_transform", glm::vec3(corner.x, corner.z, 1 / (terrain.resolution() * terrain.cell_width()))},
        {"snow_max_step", static_cast<float>(terrain.max_step())},
        {"snow_min_normal_y", static_cast<float>(1 / glm::length(Vec2(1, terrain.max_slope())))}};
    return true;
}

gl::Uniforms SnowBuffers::uniforms() const {
    return map_uniforms_ +
           gl::Uniforms{{"snow_height_map", &height_map_}, {"outside_coverage", static_cast<float>(outside_coverage_)}};
}

}  // namespace plume
