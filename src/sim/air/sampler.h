#pragma once

#include "sim/air/grid.h"

namespace plume::air {

/// The air's velocity between the faces, for particles.
///
/// Each part is a quadratic B-spline along its own axis and linear along the others. That is continuous, and has
/// no divergence anywhere if the cells have none, so smoke does not bunch (Schroeder, Roy Chowdhury and Shinar,
/// "Local divergence-free polynomial interpolation on MAC grids", 2022). Where a wall runs between the centres,
/// only those on the particle's side count, and the speed towards the wall falls to zero on it.
class Sampler {
public:
    /// The velocity is whole within `core`, and fades to zero from there to the sides of the grid.
    Sampler(const Grid& grid, std::span<const Triangle> walls, const Bounds& core);

    /// `velocity` is relative to `wind`, and so are the samples.
    void update(const Layers& velocity, const Vec3& wind);

    /// `lots` is each particle's own random number, from 0 to 1.
    void sample(const Columns& positions, const Column& lots, size_t count, Columns& velocities) const;

private:
    /// A centre that is nearer to its wall than the closed face is.
    struct TightCell {
        size_t index;
        glm::vec3 normal;
        float excess;  ///< The share of its speed towards the wall that there is no room for.
    };

    glm::vec3 beside_wall(size_t lowest, const glm::vec3& fraction) const;

    const Grid& grid_;
    Bounds core_;
    std::vector<Clearance> nearest_walls_;  ///< With each offset cut to a unit normal.
    std::vector<TightCell> tight_cells_;
    /// Eight floats for each cell, so that a sample takes eight loads: the velocity at the centre, 1 if the cube
    /// above it is cut, how much each part of the velocity rises across the cell, and a spare.
    Layer records_;
    glm::vec3 wind_{0.0F};
};

}  // namespace plume::air
