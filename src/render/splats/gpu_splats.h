#pragma once

#include <map>

#include "render/light/gpu_smoke_light.h"
#include "splat/splat.h"

namespace plume {

/// A frame's splats in the device's memory, by row. Compute shaders make them from the particles' state.
class GpuSplats {
public:
    /// `frame` must be built for the device. Returns the shadow of particles and volumes, if any particle casts one.
    std::optional<PooledShadow> build(const Splats& frame, const PooledVolumeShadows& volumes);

    gl::TexelPool splats{gl::Format::rgba32ui};
    gl::Buffer boxes;
    gl::Buffer keys;  ///< A culled splat has the greatest.

private:
    void make_splats(const DeviceParticles& particles, const PooledVolumeShadows& volumes);
    /// With `deposits`, the emitters that have shadows add to the density grids, and no splat is made.
    void run_emitters(const DeviceParticles& particles, std::span<const gl::Uniforms> emitters,
                      const gl::Uniforms& frame_uniforms, bool deposits);

    gl::TexelPool frame_data_{gl::Format::rgba32ui};
    std::optional<GpuSmokeLight> smoke_light_;
    std::map<std::pair<std::string_view, bool>, gl::Program> programs_;  ///< Each is compiled when first needed.
};

}  // namespace plume
