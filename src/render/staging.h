#pragma once

/// The stage module describes what is seen, as plain settings with no GL: the camera, lights, particle looks, world,
/// materials and post-processing. Start with `RenderScene`, which gathers them for the renderer.

#include "core/frame.h"
#include "render/matte.h"
#include "render/post.h"
#include "render/world.h"
#include "splat/camera.h"
#include "splat/cast.h"

namespace plume {

/// All that an image depends on, besides the particles.
struct Staging {
    Size size;
    FrameRate fps;
    Camera camera;
    World world;  ///< Its props include the visible colliders.
    Post post;
    std::vector<Cast> cast;         ///< One for each emitter, in order.
    std::optional<Matte> matte;     ///< Makes the frame transparent.
    Alpha alpha = Alpha::straight;  ///< Only used with a matte.
    int64_t loop_frames = 0;  ///< The period of the dither, so that a loop closes; 0 for no loop.

    /// Linear radiance, with the exposure applied.
    glm::vec3 background() const { return matte ? Vec3(0.0) : world.background.rgb * post.gain(); }
    /// Whether anything but the background lies behind the splats.
    bool has_world() const {
        if (!matte) return !world.is_empty();
        return !world.props.empty() || (matte->ground != Showing::hidden && (world.ground || world.snow));
    }
};

}  // namespace plume
