#include "render/frame_view.h"

#include "render/world/world_geometry.h"

namespace plume {

FrameView make_frame_view(const RenderScene& scene) {
    const World& world = scene.world;
    return {.size = scene.size,
            .fps = scene.fps,
            .camera = scene.camera,
            .emitters = scene.emitters,
            .environment = {world.lights, world.ground_albedo(), static_shadow_casters(world)},
            .haze_distance = world.haze ? world.haze->distance : infinity,
            .haze_color = world.haze_color(),
            .exposure_scale = scene.post.gain()};
}

}  // namespace plume
