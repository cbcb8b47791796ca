#pragma once

#include "sim/air/grid/active_region.h"
#include "sim/air/grid/moving_walls.h"

namespace plume::air {

/// Interpolates the air's face velocities at particle positions.
///
/// Each component is a quadratic B-spline along its own axis and linear along the others. That is continuous, and
/// divergence-free everywhere if the cells are, so smoke does not bunch (Schroeder, Roy Chowdhury and Shinar, "Local
/// divergence-free polynomial interpolation on MAC grids", 2022). Where a wall runs between the cell centres, only
/// those on the particle's side count, and the speed towards the wall, relative to it, falls to zero on it.
class VelocitySampler {
public:
    /// Samples have full strength within `unfaded`, and fade to zero from there to the sides of the grid.
    VelocitySampler(const MacGrid& grid, std::span<const WallTriangle> walls, const Bounds& unfaded);

    /// `velocity` is relative to `wind`, and so are the samples. It is zero outside `region`, if there is one. Until
    /// the first update all samples are zero, and the sampler takes hardly any memory.
    void update(const VectorField& velocity, const Vec3& wind, const ActiveRegion* region = nullptr,
                std::span<const MovingWalls::Body> moving_walls = {});

    /// `randoms` holds a fixed number from 0 to 1 for each particle, which sets the depth at which it fades.
    void sample(const Column3& positions, const Column& randoms, size_t count, Column3& velocities) const;

private:
    /// A cell whose centre is nearer to the wall than to its closed face.
    struct NearWallCell {
        size_t index;
        glm::vec3 normal;
        float excess;  ///< The fraction of its velocity towards the wall to remove.
    };

    /// A cell whose nearest wall is a moving one.
    struct MovedCell {
        size_t index;
        WallDistance nearest_static;
    };

    void note_if_near_wall(size_t index, std::vector<NearWallCell>& cells) const;
    void measure_static_walls();
    void measure_moving_walls(std::span<const MovingWalls::Body> bodies);
    void write_sparse_records(const VectorField& velocity, const ActiveRegion& region);
    /// The wind relative to the wall that is nearest to a cell.
    glm::vec3 wind_past_wall(size_t index) const;
    glm::vec3 sample_near_wall(size_t base, const glm::vec3& fraction) const;

    const MacGrid& grid_;
    Bounds unfaded_;
    std::vector<WallTriangle> static_walls_;   ///< Until the first update.
    std::vector<WallDistance> nearest_walls_;  ///< With each offset normalized.
    std::vector<NearWallCell> near_static_cells_;
    std::vector<NearWallCell> near_moving_cells_;
    std::vector<MovedCell> moved_cells_;
    /// For each index, 1 + the position in `body_velocities_` of its nearest wall, or 0. Empty if no wall moves.
    std::vector<uint32_t> nearest_bodies_;
    std::vector<WallVelocity> body_velocities_;
    std::vector<uint32_t> written_groups_;  ///< Of a sparse region.
    /// Eight floats for each cell, so that a sample takes eight loads: the velocity at the centre, 1 if the cell has
    /// `flag::cut_cube`, each component's difference across the cell, and padding.
    ScalarField records_;
    glm::vec3 wind_{0.0F};
};

}  // namespace plume::air
