#pragma once

#include "gl/program.h"
#include "raster/volume/volume_frame.h"

namespace plume {

/// The words of one volume's record.
inline constexpr int volume_record_words = 30;

/// A frame's volumes in the textures that shaders/volume.glsl reads.
///
/// `bricks` is a 3D texture of all their packed bricks. `records` is a buffer of 32-bit words:
/// - for each volume, a record: the first words of its tile slices and of its table, the table's resolution,
///   `view_to_voxel` as four columns, `step`, and the material;
/// - for each slice, its front, its thickness and its fade;
/// - for each volume, two words for each tile's `SliceRange`, then two for each `PackedBrickIndices`. These hold a
///   brick's place in `bricks`, with 10 bits for each axis, or -1.
class VolumeAtlas {
public:
    /// The uniforms are valid until the next call. Throws MachineError if the driver cannot hold the volumes.
    /// If the device is to light them, it leaves `bricks` for that to fill.
    gl::Uniforms upload(const VolumeFrame& frame);

    const gl::Texture& bricks() const { return *bricks_; }
    /// The size of `bricks`, in bricks. Those of the frame's volumes fill it in their order, with X varying fastest.
    const glm::ivec3& grid() const { return grid_; }

private:
    glm::ivec3 grid_{0};
    gl::StreamBuffer stream_;
    std::optional<gl::Texture> bricks_, records_;
};

}  // namespace plume
