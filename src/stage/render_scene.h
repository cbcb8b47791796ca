#pragma once

/// The stage module describes what is seen, as plain settings with no GL: the camera, lights, particle looks, world,
/// materials and post-processing. Start with `RenderScene`, which gathers them for the renderer. It is the one
/// description that every pass is built from. Of `sim` it uses only settings, never a running simulation.

#include <algorithm>
#include "core/image/frame.h"
#include "stage/camera.h"
#include "stage/emitter_draw_info.h"
#include "stage/matte.h"
#include "stage/pass.h"
#include "stage/post_settings.h"
#include "stage/world.h"

namespace plume {

/// All that an image depends on, besides the particles and the simulated gas.
struct RenderScene {
    Size size;
    FrameRate fps;
    Camera camera;
    World world;  ///< Its props include the visible colliders.
    PostSettings post;
    std::vector<EmitterDrawInfo> emitters;  ///< One for each emitter, in order.
    std::vector<Bounds> simulated_volumes;  ///< The box of each `air` force that has a `volume`.
    std::optional<Matte> matte;             ///< Makes the frame transparent, or shows the world's plate.
    AlphaMode alpha = AlphaMode::straight;  ///< Only used with a matte.
    int64_t loop_frames = 0;                ///< The period of the dither, so that a loop closes; 0 for no loop.
    std::vector<Pass> passes;               ///< Drawn only for frames in linear light.

    std::vector<std::string> effect_names;  ///< Of the scene's own `effects`, which each get a matte.

    /// Linear radiance, with the exposure applied.
    glm::vec3 background() const { return matte ? Vec3(0.0) : world.background.rgb * post.gain(); }
    bool has_mesh_particles() const {
        return std::ranges::any_of(emitters, [](const EmitterDrawInfo& info) { return info.look.mesh() != nullptr; });
    }
    /// Whether anything but the background lies behind the splats.
    bool has_world() const {
        if (has_mesh_particles()) return true;
        if (!matte) return !world.is_empty();
        return !world.props.empty() || (matte->ground != Visibility::hidden && (world.ground || world.snow));
    }
};

}  // namespace plume
