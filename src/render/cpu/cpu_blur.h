#pragma once

#include "raster/cpu_gbuffer.h"
#include "render/cpu/visibility_buffer.h"
#include "render/world/blur_span.h"

namespace plume {

/// The channels of shaders/blur_kernel.glsl for each pixel, as planes. Those that a frame does not need are empty.
struct BlurKernels {
    Size size;
    LargeArray<float> motion_x, motion_y, depth, radius;
};

/// Motion blur and depth of field of the world, as `WorldBlur` draws them in GL.
class CpuWorldBlur {
public:
    /// Lights the G-buffer of the posed `scene`, and blurs it in place.
    void draw(const WorldScene& scene, const WorldFrame& frame, VisibilityBuffer& visibility, CpuGBuffer& gbuffer);
    /// X and Y are the motion of each pixel.
    std::vector<glm::vec4> motion_vectors(const WorldScene& scene, const BlurSpan& span, VisibilityBuffer& visibility,
                                          const CpuGBuffer& sharp);

private:
    BlurKernels kernels_;
};

}  // namespace plume
