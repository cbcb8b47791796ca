#pragma once

#include <future>

#include "gl/framebuffer.h"
#include "gl/program.h"
#include "raster/cpu_gbuffer.h"

namespace plume {

/// The world as one view sees it, split into channels so that each frame can add its own firelight and smoke shadow.
/// shaders/resolve.glsl says what each holds.
struct GBuffer {
    GBuffer(Size size, bool with_glass);

    /// For a shader that writes lit pixels, the channels for deferred lighting are left out, and stay 0.
    gl::Framebuffer framebuffer(bool is_lit = false) const;
    /// Binds every channel to the sampler of the same name.
    gl::Uniforms uniforms() const;

    /// Both start a copy. Only getting the result waits, and that needs the GL context.
    std::future<CpuGBuffer> download() const;
    std::future<ScratchArray<PackedDepths>> download_depths() const;

    bool has_glass;
    gl::Texture static_light, sun_light, albedo, normal;
    gl::Texture depths, glass;  ///< What occludes or dims the splats.
};

}  // namespace plume
