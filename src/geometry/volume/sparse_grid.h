#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/math/vectors.h"
#include "core/scratch_array.h"

namespace plume {

/// A sparse grid is stored in cubic bricks of this many voxels along a side.
inline constexpr int brick_side = 8;
inline constexpr int brick_voxels = brick_side * brick_side * brick_side;

/// One channel of one brick. X varies fastest, then Y, then Z.
struct alignas(64) Brick : std::array<float, brick_voxels> {
    /// Where a voxel of the grid lies within its brick.
    static constexpr int offset_of(const glm::ivec3& voxel) {
        return (voxel.x & 7) | (voxel.y & 7) << 3 | (voxel.z & 7) << 6;
    }
    static constexpr glm::ivec3 voxel_at(int offset) { return {offset & 7, offset >> 3 & 7, offset >> 6}; }
};

/// A voxel grid with several float channels, which stores only the bricks that hold something. All others read as 0.
/// Voxel coordinates run from 0 to `resolution` - 1, and a dense table maps a brick's coordinates to its index.
class SparseGrid {
public:
    static constexpr int32_t no_brick = -1;

    SparseGrid() = default;
    SparseGrid(const glm::ivec3& resolution, int channels);
    SparseGrid(const SparseGrid& other);
    SparseGrid& operator=(const SparseGrid& other) { return *this = SparseGrid(other); }
    SparseGrid(SparseGrid&&) = default;
    SparseGrid& operator=(SparseGrid&&) = default;
    ~SparseGrid() = default;

    const glm::ivec3& resolution() const { return resolution_; }
    const glm::ivec3& brick_resolution() const { return brick_resolution_; }
    int channels() const { return channels_; }
    size_t bytes() const;

    /// The stored bricks have indices from 0 up to this.
    size_t brick_count() const { return bricks_.size(); }
    /// In bricks: times `brick_side`, it is the brick's lowest voxel.
    const glm::ivec3& brick_coord(size_t index) const { return bricks_[index].coord; }
    Brick& brick(size_t index, int channel) { return bricks_[index].channels[channel]; }
    const Brick& brick(size_t index, int channel) const { return bricks_[index].channels[channel]; }

    bool contains_brick(const glm::ivec3& coord) const {
        return glm::all(glm::lessThan(glm::uvec3(coord), glm::uvec3(brick_resolution_)));
    }
    /// The index of a brick, or `no_brick` if it is not stored or lies outside the grid.
    int32_t find(const glm::ivec3& coord) const { return contains_brick(coord) ? table_[slot(coord)] : no_brick; }
    /// As `find`, but adds a brick of zeros if there is none. `coord` must be inside the grid. Indices and references
    /// to other bricks stay valid. Not safe beside any other call.
    int32_t find_or_add(const glm::ivec3& coord);
    /// Adds a brick that is not yet stored, with one `Brick` for each channel, and returns its index.
    int32_t add(const glm::ivec3& coord, std::vector<Brick> channels);
    /// As `find_or_add` for each in turn, on a grid that has none. They share one array, which all threads clear.
    void add_zeros(std::span<const glm::ivec3> coords);
    /// Removes each brick whose entry in `keep` is 0. The others keep their order, but not their indices.
    void keep_bricks(std::span<const uint8_t> keep);
    /// A grid of zeros with the same bricks at the same indices.
    SparseGrid with_same_bricks(int channels) const;

    float at(const glm::ivec3& voxel, int channel) const {
        const int32_t index = find(voxel >> 3);
        return index == no_brick ? 0 : brick(index, channel)[Brick::offset_of(voxel)];
    }
    /// Trilinear interpolation. Voxel centres have integer coordinates.
    float sample(const Vec3& position, int channel) const;

private:
    struct StoredBrick {
        glm::ivec3 coord;
        Brick* channels;  ///< In `storage`, or in the grid's `slab_`.
        std::vector<Brick> storage;
    };

    size_t slot(const glm::ivec3& coord) const {
        return coord.x + brick_resolution_.x * (coord.y + static_cast<size_t>(brick_resolution_.y) * coord.z);
    }

    glm::ivec3 resolution_{0};
    glm::ivec3 brick_resolution_{0};
    int channels_ = 0;
    std::vector<int32_t> table_;
    std::vector<StoredBrick> bricks_;
    ScratchArray<Brick> slab_;
};

}  // namespace plume
