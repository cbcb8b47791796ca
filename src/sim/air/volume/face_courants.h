#pragma once

#include "sim/air/volume/gas_advection.h"

namespace plume::air {

/// Consecutive bricks along one axis: 64 parallel lines of voxels. Line u + 8 v is at u along the lower of the other
/// two axes, and v along the higher.
struct BrickRow {
    int axis;
    glm::ivec3 first;  ///< The coordinates of its lowest brick.
    int bricks;

    int u_axis() const { return axis == 0 ? 1 : 0; }
    int v_axis() const { return axis == 2 ? 1 : 2; }
    glm::ivec3 brick_coord(int ordinal) const {
        glm::ivec3 coord = first;
        coord[axis] += ordinal;
        return coord;
    }
};

/// One value for each line of a `BrickRow`.
struct alignas(64) RowSlice : std::array<float, brick_side * brick_side> {};

/// Sets `courants[i]` to how many voxels the gas moves in `seconds` at the lower faces of the row's i-th voxels.
///
/// A cell's face is spread over its voxels with central slopes, which keeps its total flux, and the faces in between
/// are interpolated linearly. So the gas is divergence-free over each cell, and walls stay tight.
void compute_face_courants(const GasFlow& flow, const GasGrid& gas, const BrickRow& row, double seconds,
                           std::span<RowSlice> courants);

}  // namespace plume::air
