#pragma once

namespace plume {

/// Wall time spent in each stage of rendering, in seconds.
struct RenderTimings {
    double world = 0;       ///< Compiling shaders, and drawing the sky, the ground and the props.
    double splats = 0;      ///< Looks, lighting, projection and the sort.
    double rasterizer = 0;  ///< Blending the splats over the world.
    double post = 0;        ///< Bloom, the tone map and the readback.
};

}  // namespace plume
