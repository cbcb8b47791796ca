#pragma once

#include "render/light/pooled_shadow_maps.h"
#include "render/volume/gpu_sweeps.h"
#include "render/volume/volume_atlas.h"

namespace plume {

/// What `VolumeLight` and `pack_volume` do, in compute shaders. Volumes and particles shade each other, so a frame
/// calls `cast_shadows`, lights the particles, and calls `fill`. Nothing is read back.
class GpuVolumeLight {
public:
    GpuVolumeLight();

    /// Sends the volumes, which must last until `fill`, and makes each one's `CastShadow`.
    const PooledVolumeShadows& cast_shadows(const DeviceVolumes& volumes);
    /// Of the volumes alone.
    PooledShadow sun_shadow() const;

    /// Lights the volumes that are in view, and packs them into the atlas, which must be laid out for `frame`.
    /// `smoke` is all that shades the sun, and ends with the volumes' grids.
    void fill(const VolumeFrame& frame, const PooledShadow& smoke, const VolumeAtlas& atlas);

private:
    /// These two add a volume's records to `records_`, and return the uniforms that find them.
    gl::Uniforms add_light_records(size_t index, const PooledShadow& smoke);
    gl::Uniforms add_pack_records(const ViewVolume& volume, const SentVolume& sent);
    /// Leaves red, green and blue in `swept_`.
    void shade(const SentVolume& sent, const gl::Uniforms& uniforms);

    GpuVoxels voxels_;
    GpuSweeps sweeps_;
    gl::Program deposit_program_, resolve_program_, shade_program_, pack_program_;
    gl::TexelPool sums_{gl::Format::r32ui};
    gl::TexelPool grids_{gl::Format::r32ui};
    gl::TexelPool records_{gl::Format::rgba32ui};
    PooledShadowMaps shadow_maps_;

    // For one volume at a time. `swept_` has a pool for each `SweptChannel`.
    std::array<gl::TexelPool, 3> swept_{gl::TexelPool(gl::Format::r32ui), gl::TexelPool(gl::Format::r32ui),
                                        gl::TexelPool(gl::Format::r32ui)};
    gl::TexelPool point_depths_{gl::Format::r32ui};
    gl::TexelPool glow_{gl::Format::r32ui};

    // Of the current frame.
    const DeviceVolumes* volumes_ = nullptr;
    std::vector<SentVolume> sent_;
    PooledVolumeShadows shadows_;
};

}  // namespace plume
