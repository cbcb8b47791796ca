#pragma once

#include "render/post.h"
#include "render/world.h"
#include "splat/camera.h"
#include "splat/look.h"

namespace plume {

/// All that a picture depends on, besides the particles.
struct Staging {
    struct Cast {
        Look look;
        double detail = 1;
        Vec3 position{0.0};  ///< Of the emitter, if it stands still; the middle of its travels if not.
    };

    Size size;
    FrameRate fps;
    Camera camera;
    World world;  ///< Its props include the visible colliders.
    Post post;
    std::vector<Cast> cast;  ///< One for each emitter, in order.
};

}  // namespace plume
