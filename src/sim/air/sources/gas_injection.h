#pragma once

/// The SIMD kernels that write a source's fuel and smoke into one brick of the gas.

#include "core/simd/column.h"
#include "sim/air/volume/gas_grid.h"

namespace plume::air {

/// A source's noise at one instant. source_noise.h has the constants.
struct GasNoise {
    float amount;  ///< The source's `noise`.
    double feature_size;
    uint32_t seed;
    double phase;  ///< The time, in changes of the noise.

    GasNoise(double noise, double source_width, double voxel_size, uint32_t noise_seed, double time);
};

/// The values that a shape maintains inside itself during one substep.
struct ShapeGas {
    float fuel;
    float smoke;
    glm::vec3 albedo;
    float roughness;  ///< How far a noise of 1 moves the outline, in metres.
};

/// Raises a brick's gas to `held` where the signed `distance` is negative. `noise_points` are the voxels' positions
/// over the noise's `feature_size`.
void hold_gas(const ShapeGas& held, const Brick& distance, const GasNoise& noise, const Column3& noise_points,
              GasGrid& gas, size_t brick);

/// The values that particles maintain, for each voxel of a brick.
struct VoxelGas {
    const Column& fuel;
    const Column& smoke;
    const Column3& albedo;
};

void hold_gas(const VoxelGas& held, const GasNoise& noise, const Column3& noise_points, GasGrid& gas, size_t brick);

}  // namespace plume::air
