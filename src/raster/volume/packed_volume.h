#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/scratch_array.h"
#include "raster/tile.h"
#include "splat/volume/emission.h"
#include "splat/volume/lit_volume.h"

namespace plume {

/// A packed brick repeats the last voxels of its lower neighbours, so that interpolation never leaves it.
inline constexpr int packed_brick_side = brick_side + 1;

/// Less than this optical depth in a step, or this much flame, is packed as 0.
inline constexpr float min_packed_depth = 1e-5F;
inline constexpr float min_packed_flame = 1e-4F;
/// Well below the glow's floor, so that it does not shift where interpolated gas begins to glow.
inline constexpr float min_packed_temperature = 0.5F * min_glow_temperature;

/// One bit for each voxel or cell of a brick, in the order of `Brick`. A cell is the space between eight voxels.
using BrickMask = std::array<uint64_t, brick_side>;

struct alignas(64) PackedBrick {
    static constexpr size_t voxel_count = size_t{packed_brick_side} * packed_brick_side * packed_brick_side;

    /// The cells that are not empty.
    BrickMask occupied;
    /// Four half floats for each voxel. X varies fastest. Padded to whole SIMD vectors.
    std::array<HalfPixel, (voxel_count + 15) / 16 * 16> voxels;
};

/// Indices into `PackedVolume::bricks`, or `SparseGrid::no_brick`.
struct PackedBrickIndices {
    int32_t smoke = SparseGrid::no_brick;  ///< Optical depth, and the scattered red, green and blue.
    int32_t fire = SparseGrid::no_brick;   ///< Temperature and flame.
};

/// The box round the cells of a packed brick that are not empty, in packed voxel coordinates.
struct OccupiedBox {
    glm::ivec3 low, high;
    bool is_fire;
};

/// A volume in the layout that both ray marchers sample. Its voxel coordinates are those of the source plus 1.
struct PackedVolume {
    glm::ivec3 brick_resolution{0};
    std::vector<PackedBrickIndices> table;  ///< X varies fastest.
    std::vector<OccupiedBox> boxes;         ///< One for each brick.
    ScratchArray<PackedBrick> bricks;

    size_t slot(const glm::ivec3& coord) const {
        return coord.x + brick_resolution.x * (coord.y + static_cast<size_t>(brick_resolution.y) * coord.z);
    }
};

/// Stores the smoke's optical depth over `step` metres, and its scattered light times `exposure_scale`, which keeps
/// both within the range of half floats.
/// For a volume that is not lit yet, it sets all but the `bricks`.
void pack_volume(const LitVolume& source, double step, double exposure_scale, PackedVolume& packed);

}  // namespace plume
