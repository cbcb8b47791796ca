#pragma once

#include "render/light/pooled_grid.h"
#include "render/volume/gpu_voxels.h"

namespace plume {

/// The sun's rays shift from slice to slice in fixed point, so that two shaders round them to the same cells.
inline constexpr int ray_shift_bits = 16;

/// The sweeps of splat/volume/light/sweeps.h, in compute shaders. Those that take a pool make it hold their result,
/// with a word for each voxel or cell, brick after brick.
class GpuSweeps {
public:
    GpuSweeps();

    /// The optical depth towards the sun, or 0 without one.
    void sweep_sun(const SentVolume& sent, const std::optional<Beam>& sun, gl::TexelPool& depths);
    /// The same on a dense grid, from one part of `grids` to another.
    void sweep_sun(const LightGrid& grid, const Beam& sun, const gl::TexelPool& grids, const PooledGrid& density,
                   const PooledGrid& depths);

    /// The optical depth towards each of its `sphere_lights`, one after another.
    void sweep_from_points(const SentVolume& sent, const Lights& lights, gl::TexelPool& depths);

    /// These two give fixed point, as in shaders/extinctions.glsl. The glow is a fraction of the fire's peak radiance.
    void sweep_ambient(const SentVolume& sent, const Lights& lights, bool is_from_above,
                       gl::TexelPool& visibility) const;
    void sweep_glow(const SentVolume& sent, gl::TexelPool& radiance) const;

private:
    /// Shear-warp sweeps through one kind of grid.
    struct SunPrograms {
        explicit SunPrograms(bool is_dense);
        gl::Program trace, resample;
    };

    /// `beam.to_light` is in cells per unit of optical path. `scratch_` must have room for the rays.
    void sweep_sheared(const SunPrograms& programs, const gl::Uniforms& uniforms, const VoxelBox& box,
                       size_t cell_count, const Beam& beam);

    SunPrograms sparse_sun_{false}, dense_sun_{true};
    gl::Program point_program_, ambient_program_, glow_program_;
    gl::TexelPool scratch_{gl::Format::r32ui};
};

}  // namespace plume
