#pragma once

#include "gl/texel_pool.h"
#include "splat/device/device_volumes.h"
#include "splat/volume/light/cast_shadow.h"

namespace plume {

/// A volume on the device, where its voxels count from the corner of `box`.
struct SentVolume {
    const Volume& volume;
    const IncidentLight& incident;
    VoxelBox box;
    gl::Uniforms uniforms;  ///< Of shaders/voxel_grid.glsl, voxels.glsl and extinctions.glsl.

    size_t voxel_count() const { return volume.voxels->brick_count() * brick_voxels; }
};

/// Sends a frame's occupied bricks as they were simulated, and has the device find each voxel's extinction.
class GpuVoxels {
public:
    GpuVoxels();

    /// In the same order. They are valid until the next call.
    std::vector<SentVolume> send(std::span<const DeviceVolume> volumes);

private:
    gl::Uniforms add(const DeviceVolume& source, const VoxelBox& box);

    gl::Program extinction_program_;
    gl::TexelPool voxel_data_{gl::Format::rgba32ui};
    gl::TexelPool brick_words_{gl::Format::r32ui};
    gl::TexelPool extinctions_{gl::Format::r32ui};
};

}  // namespace plume
