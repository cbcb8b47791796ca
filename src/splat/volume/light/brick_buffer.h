#pragma once

#include <cmath>
#include <cstring>
#include <vector>

#include "core/scratch_array.h"
#include "splat/volume/light/sweeps.h"

namespace plume {

/// Storage for one channel that is not part of a `SparseGrid`. Its values are not initialized.
class BrickBuffer {
public:
    BrickBuffer() = default;
    explicit BrickBuffer(size_t bricks, size_t values_per_brick = brick_voxels)
        : values_(bricks * values_per_brick), bricks_(bricks) {
        for (size_t index = 0; index < bricks; ++index) bricks_[index] = values_.data() + index * values_per_brick;
    }
    BrickBuffer(BrickBuffer&&) = default;
    BrickBuffer& operator=(BrickBuffer&&) = default;

    BrickChannel channel() const { return bricks_; }
    /// Brick after brick.
    std::span<const float> values() const { return values_; }
    float* operator[](size_t brick) const { return bricks_[brick]; }

private:
    ScratchArray<float> values_;
    std::vector<float*> bricks_;
};

/// The means of a brick's cells of 2 × 2 × 2 voxels.
inline std::array<float, half_cells> downsample(const float* brick) {
    using Quad = float __attribute__((vector_size(16)));
    constexpr int layer = brick_side * brick_side;
    const auto sum_rows = [](const float* voxels) {
        const auto at = [voxels](int offset) {
            Quad quad;
            std::memcpy(&quad, voxels + offset, sizeof(quad));
            return quad;
        };
        return at(0) + at(brick_side) + at(layer) + at(layer + brick_side);
    };
    std::array<float, half_cells> cells;
    for (ptrdiff_t row = 0; row < ptrdiff_t{half_side} * half_side; ++row) {
        const float* voxels = brick + row / half_side * 2 * layer + row % half_side * 2 * brick_side;
        const auto left = sum_rows(voxels);
        const auto right = sum_rows(voxels + half_side);
        const Quad means =
            0.125F * (Quad{left[0], left[2], right[0], right[2]} + Quad{left[1], left[3], right[1], right[3]});
        std::memcpy(&cells[row * half_side], &means, sizeof(means));
    }
    return cells;
}

/// The centre of one of those cells, in voxels from the brick's lowest.
inline glm::vec3 half_cell_center(int cell) {
    return 2.F * glm::vec3(cell % half_side, cell / half_side % half_side, cell / (half_side * half_side)) + 0.5F;
}

/// The side of a cube as large as a voxel, in metres.
inline double mean_voxel_size(const glm::dmat3& voxel_to_world) {
    return std::cbrt(std::abs(glm::dot(voxel_to_world[0], glm::cross(voxel_to_world[1], voxel_to_world[2]))));
}

}  // namespace plume
