#pragma once

#include "sim/air/grid/mac_grid.h"

namespace plume::air {

/// Interpolates the air's face velocities at particle positions.
///
/// Each component is a quadratic B-spline along its own axis and linear along the others. That is continuous, and
/// divergence-free everywhere if the cells are, so smoke does not bunch (Schroeder, Roy Chowdhury and Shinar, "Local
/// divergence-free polynomial interpolation on MAC grids", 2022). Where a wall runs between the cell centres, only
/// those on the particle's side count, and the speed towards the wall falls to zero on it.
class VelocitySampler {
public:
    /// Samples have full strength within `unfaded`, and fade to zero from there to the sides of the grid.
    VelocitySampler(const MacGrid& grid, std::span<const WallTriangle> walls, const Bounds& unfaded);

    /// `velocity` is relative to `wind`, and so are the samples.
    void update(const VectorField& velocity, const Vec3& wind);

    /// `randoms` holds a fixed number from 0 to 1 for each particle, which sets the depth at which it fades.
    void sample(const Column3& positions, const Column& randoms, size_t count, Column3& velocities) const;

private:
    /// A cell whose centre is nearer to the wall than to its closed face.
    struct NearWallCell {
        size_t index;
        glm::vec3 normal;
        float excess;  ///< The fraction of its velocity towards the wall to remove.
    };

    glm::vec3 sample_near_wall(size_t base, const glm::vec3& fraction) const;

    const MacGrid& grid_;
    Bounds unfaded_;
    std::vector<WallDistance> nearest_walls_;  ///< With each offset normalized.
    std::vector<NearWallCell> near_wall_cells_;
    /// Eight floats for each cell, so that a sample takes eight loads: the velocity at the centre, 1 if the cell has
    /// `flag::cut_cube`, each component's difference across the cell, and padding.
    ScalarField records_;
    glm::vec3 wind_{0.0F};
};

}  // namespace plume::air
