#include "render/cpu/cpu_world.h"

#include "raster/frame_passes.h"
#include "render/cpu/cpu_blur.h"
#include "render/cpu/cpu_shadow_maps.h"
#include "render/cpu/world_shading.h"

namespace plume {

CpuWorld::CpuWorld(const RenderScene& scene) : scene_(scene, make_cpu_shadow_maps), visibility_(scene.size) {
    if (scene.has_mesh_particles()) meshes_.emplace(scene.world);
}

void CpuWorld::draw_sharp(const WorldFrame& frame, CpuGBuffer& gbuffer) {
    const View& view = frame.lighting.view;
    const auto resize_all = [count = view.size.area()](auto&... layers) { (layers.resize(count), ...); };
    resize_all(gbuffer.static_light, gbuffer.sun_light, gbuffer.depths, gbuffer.albedo, gbuffer.normal);
    if (scene_.has_glass()) resize_all(gbuffer.glass, gbuffer.glass_depths);
    gbuffer.is_lit = false;
    triangles_.cull(scene_.draws(), view);
    shade_world(scene_, triangles_, visibility_, gbuffer);
    if (meshes_) meshes_->draw(frame, scene_, gbuffer);
}

bool CpuWorld::draw(const WorldFrame& frame) {
    const bool is_blurred = scene_.has_motion_blur(frame) || frame.lighting.view.aperture > 0;
    const bool had_world_alone = std::exchange(has_world_alone_, !is_blurred && frame.meshes.empty());
    const bool has_changed = scene_.pose(frame.lighting.view, frame.time);
    if (!has_changed && had_world_alone && has_world_alone_) return false;
    if (has_changed || !had_world_alone || !frame.meshes.empty()) draw_sharp(frame, gbuffer_);
    if (is_blurred) blur_world(scene_, frame, visibility_, gbuffer_);
    return true;
}

bool CpuWorld::release_if_spent() {
    if (!has_world_alone_) gbuffer_ = {};
    return !has_world_alone_;
}

SolidLayers CpuWorld::read_solids(const WorldFrame& frame, const SolidQuery& query) {
    SolidLayers layers{parallel_copy(gbuffer_.depths)};
    if (gbuffer_.is_lit && (query.needs_gbuffer || query.next_frame)) {
        draw_sharp(frame, layers.gbuffer);
    } else if (query.needs_gbuffer) {
        layers.gbuffer = gbuffer_.copy();
    }
    if (query.next_frame)
        layers.motion = world_motion_vectors(scene_, BlurSpan::until(frame, *query.next_frame), visibility_,
                                             gbuffer_.is_lit ? layers.gbuffer : gbuffer_);
    return layers;
}

}  // namespace plume
