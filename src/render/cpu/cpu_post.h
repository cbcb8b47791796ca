#pragma once

#include "core/image/frame.h"
#include "render/cpu/cpu_bloom.h"
#include "render/post/post_parameters.h"

namespace plume {

/// Post-processes a frame in main memory, straight into the output's buffers: the counterpart of `PostPass`.
class CpuPost {
public:
    CpuPost(const RenderScene& scene, PixelFormats formats);

    /// `radiance` has the splats' transmittance in alpha, and `world`, which may be empty, the world's transparency.
    /// `number` varies the dither.
    void finish(std::span<const HalfPixel> radiance, std::span<const HalfPixel> world, int64_t number, double time,
                Frame& frame);

private:
    gl::Uniforms plate_uniforms(double time);

    Size size_;
    PixelFormats formats_;
    PostParameters parameters_;

    HostTexture plate_;
};

/// Clamped to the range of the format, with 0 for NaN.
std::vector<HalfPixel> to_half_pixels(std::span<const glm::vec4> pixels);

}  // namespace plume
