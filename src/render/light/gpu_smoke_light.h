#pragma once

#include "gl/draw.h"
#include "render/light/pooled_grid.h"
#include "render/light/pooled_shadow_maps.h"
#include "splat/device/particle_state.h"
#include "splat/light/sweep.h"

namespace plume {

/// What `SmokeLight` does, in compute shaders. A frame calls `begin`, has each emitter deposit its particles, and calls
/// `finish`.
class GpuSmokeLight {
public:
    GpuSmokeLight();

    /// Makes room for the grids, and adds their records to `frame_data`. Returns the uniforms of shaders/cascades.glsl
    /// and deposit.glsl.
    gl::Uniforms begin(const DeviceSmoke& smoke, const PooledVolumeShadows& volumes, gl::TexelPool& frame_data);

    /// Sweeps the beams through the smoke, and lights each grid point. `frame_uniforms` must have those from `begin`,
    /// the camera's and the lights'.
    void finish(const gl::Uniforms& frame_uniforms) const;

    /// With the volumes' grids at its end.
    const PooledShadow& sun_shadow() const { return sun_shadow_; }

private:
    struct Cascade {
        int index;
        size_t point_count;
        int first_shadow_map = 0;  ///< A texel of the frame's data.
    };

    void add_sweep(const PooledGrid& density, const PooledGrid& depth, const Beam& beam,
                   std::vector<glm::vec4>& records);
    void add_shadow_maps(const DeviceSmoke& smoke, gl::TexelPool& frame_data);

    gl::Program resolve_program_, sweep_program_, scatter_program_;
    gl::TexelPool sums_{gl::Format::r32ui};
    gl::TexelPool grids_{gl::Format::r32ui};
    gl::TexelPool light_{gl::Format::rgba32ui};
    PooledShadowMaps shadow_maps_;

    // Of the current frame.
    std::vector<Cascade> cascades_;
    size_t point_count_ = 0;
    size_t max_slices_ = 0, max_slice_points_ = 0, sweep_count_ = 0;
    gl::Uniforms uniforms_;
    PooledShadow sun_shadow_{};
};

}  // namespace plume
